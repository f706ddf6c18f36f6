package jmlfuzz.plugin.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Map;
import jmlfuzz.maven.CompilerInPom;
import jmlfuzz.maven.Facts;
import jmlfuzz.maven.ModuleFacts;
import jmlfuzz.plugin.Launcher;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** What all goals share: they describe the module, and run jmlfuzz on it. */
abstract class JmlfuzzMojo extends AbstractMojo {
    private final Launcher.Goal goal;
    private final ToolchainManager toolchains;

    @Parameter(defaultValue = "${session}", readonly = true)
    private MavenSession session;

    @Parameter(defaultValue = "${project}", readonly = true)
    private MavenProject project;

    /** Arguments for jmlfuzz, with blanks between them. */
    @Parameter(property = "jmlfuzz.args")
    private String args;

    /** Why findings are accepted. */
    @Parameter(property = "jmlfuzz.why")
    private String why;

    /** The JDK to use, 17 or later. The default is the one that compiles the project. */
    @Parameter(property = "jmlfuzz.javaHome")
    private File javaHome;

    /** Does nothing. The default is true where tests are skipped. */
    @Parameter(property = "jmlfuzz.skip", defaultValue = "${skipTests}")
    private boolean skip;

    JmlfuzzMojo(Launcher.Goal goal, ToolchainManager toolchains) {
        this.goal = goal;
        this.toolchains = toolchains;
    }

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (skip || project.getPackaging().equals("pom")) {
            getLog().info("jmlfuzz is skipped");
            return;
        }
        // A goal that has had the project compiled finds the generated sources in a copy of it.
        MavenProject built = project.getExecutionProject();
        CompilerInPom compiler = new CompilerInPom(session, built, "default-compile");
        Path module = project.getBasedir().toPath();
        Path build = Paths.get(project.getBuild().getDirectory());
        try {
            new Launcher(module, build, jdk(compiler), facts(built, compiler))
                    .run(goal, args, why, "mvn jmlfuzz:accept -Djmlfuzz.args=ID");
        } catch (Launcher.Failure failure) {
            throw new MojoFailureException(failure.getMessage(), failure);
        } catch (IOException | DependencyResolutionRequiredException failure) {
            throw new MojoExecutionException("cannot run jmlfuzz: " + failure, failure);
        }
    }

    private Facts facts(MavenProject built, CompilerInPom compiler)
            throws DependencyResolutionRequiredException {
        Facts facts = ModuleFacts.of(built, compiler, project.getCompileClasspathElements());
        for (Artifact artifact : project.getArtifacts()) {
            if (artifact.getArtifactHandler().isAddedToClasspath()) {
                boolean isForTests = artifact.getScope().startsWith(Artifact.SCOPE_TEST);
                facts.add(
                        isForTests ? "test-library" : "library",
                        (isForTests ? "" : "=") + artifact.getFile());
            }
        }
        return facts.add("tool", "Maven");
    }

    private Path jdk(CompilerInPom compiler) {
        if (javaHome != null) {
            return javaHome.toPath();
        }
        Toolchain toolchain = toolchains.getToolchainFromBuildContext("jdk", session);
        Xpp3Dom wanted = compiler.element("jdkToolchain");
        if (wanted != null) {
            Map<String, String> requirements = new HashMap<>();
            for (Xpp3Dom child : wanted.getChildren()) {
                requirements.put(child.getName(), child.getValue());
            }
            toolchain =
                    toolchains.getToolchains(session, "jdk", requirements).stream()
                            .findFirst()
                            .orElse(toolchain);
        }
        String javac = toolchain == null ? null : toolchain.findTool("javac");
        return javac == null
                ? Paths.get(System.getProperty("java.home"))
                : Paths.get(javac).getParent().getParent();
    }
}
