package jmlfuzz.plugin.maven;

import javax.inject.Inject;
import jmlfuzz.plugin.Launcher;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.toolchain.ToolchainManager;

/** Searches for bugs, and fails on a finding. */
@Mojo(
        name = "fuzz",
        defaultPhase = LifecyclePhase.VERIFY,
        requiresDependencyResolution = ResolutionScope.TEST,
        threadSafe = true)
@Execute(phase = LifecyclePhase.COMPILE)
public final class FuzzMojo extends JmlfuzzMojo {
    @Inject
    public FuzzMojo(ToolchainManager toolchains) {
        super(Launcher.Goal.FUZZ, toolchains);
    }
}
