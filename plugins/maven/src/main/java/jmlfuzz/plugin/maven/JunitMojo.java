package jmlfuzz.plugin.maven;

import javax.inject.Inject;
import jmlfuzz.plugin.Launcher;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.toolchain.ToolchainManager;

/** Writes JUnit tests for the saved inputs. */
@Mojo(name = "junit", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.COMPILE)
public final class JunitMojo extends JmlfuzzMojo {
    @Inject
    public JunitMojo(ToolchainManager toolchains) {
        super(Launcher.Goal.JUNIT, toolchains);
    }
}
