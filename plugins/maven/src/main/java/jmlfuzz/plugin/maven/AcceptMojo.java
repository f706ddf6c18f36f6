package jmlfuzz.plugin.maven;

import javax.inject.Inject;
import jmlfuzz.plugin.Launcher;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.toolchain.ToolchainManager;

/** Records known findings, so that they fail nothing. */
@Mojo(name = "accept", threadSafe = true)
public final class AcceptMojo extends JmlfuzzMojo {
    @Inject
    public AcceptMojo(ToolchainManager toolchains) {
        super(Launcher.Goal.ACCEPT, toolchains);
    }
}
