package jmlfuzz.plugin.maven;

import javax.inject.Inject;
import jmlfuzz.plugin.Launcher;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.toolchain.ToolchainManager;

/** Runs the saved inputs again, or searches briefly if there are none. Fails on a finding. */
@Mojo(
        name = "replay",
        defaultPhase = LifecyclePhase.VERIFY,
        requiresDependencyResolution = ResolutionScope.TEST,
        threadSafe = true)
public final class ReplayMojo extends JmlfuzzMojo {
    @Inject
    public ReplayMojo(ToolchainManager toolchains) {
        super(Launcher.Goal.REPLAY, toolchains);
    }
}
