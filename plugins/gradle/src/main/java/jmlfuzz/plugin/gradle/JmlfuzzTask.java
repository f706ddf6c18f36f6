package jmlfuzz.plugin.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import jmlfuzz.maven.Facts;
import jmlfuzz.plugin.Launcher;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Runs jmlfuzz on one project. It holds no reference to that, so its state can be cached. */
@UntrackedTask(because = "each search may find something new")
public abstract class JmlfuzzTask extends DefaultTask {
    @Internal
    @Option(option = "args", description = "Arguments for jmlfuzz, with blanks between them")
    public abstract Property<String> getArgs();

    @Internal
    @Option(option = "why", description = "Why findings are accepted")
    public abstract Property<String> getWhy();

    /** The JDK to use, 17 or later. The default is the one that compiles the project. */
    @Internal
    public abstract DirectoryProperty getJavaHome();

    @Internal
    public abstract Property<Launcher.Goal> getGoal();

    @Internal
    public abstract DirectoryProperty getProjectFolder();

    @Internal
    public abstract DirectoryProperty getBuildFolder();

    /** The facts that are known before anything is built, by their names. */
    @Internal
    public abstract MapProperty<String, List<String>> getSettings();

    @InputFiles
    public abstract ConfigurableFileCollection getSources();

    @InputFiles
    public abstract ConfigurableFileCollection getClasses();

    @InputFiles
    public abstract ConfigurableFileCollection getLibraries();

    @InputFiles
    public abstract ConfigurableFileCollection getProcessors();

    @InputFiles
    public abstract ConfigurableFileCollection getTestLibraries();

    @TaskAction
    public void run() throws IOException {
        Path module = getProjectFolder().get().getAsFile().toPath();
        Path build = getBuildFolder().get().getAsFile().toPath();
        Facts facts = new Facts().add("module", module).add("build", build).add("tool", "Gradle");
        getSettings().get().forEach(facts::addAll);
        facts.addAll("file", getSources()).addAll("output", getClasses());
        facts.addAll("processor-path", getProcessors()).addAll("test-library", getTestLibraries());
        for (File library : getLibraries()) {
            facts.add("library", "=" + library);
        }
        String accept = "gradle " + getPath().replace(getName(), "jmlfuzzAccept") + " --args=ID";
        try {
            new Launcher(module, build, getJavaHome().get().getAsFile().toPath(), facts)
                    .run(getGoal().get(), getArgs().getOrNull(), getWhy().getOrNull(), accept);
        } catch (Launcher.Failure failure) {
            throw new GradleException(failure.getMessage());
        }
    }
}
