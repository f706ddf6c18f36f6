package jmlfuzz.plugin.maven;

import javax.inject.Inject;
import jmlfuzz.plugin.Launcher;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.toolchain.ToolchainManager;

/** Writes a report on the latest run. */
@Mojo(name = "report", threadSafe = true)
public final class ReportMojo extends JmlfuzzMojo {
    @Inject
    public ReportMojo(ToolchainManager toolchains) {
        super(Launcher.Goal.REPORT, toolchains);
    }
}
