package jmlfuzz.plugin.gradle;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jmlfuzz.plugin.Launcher.Goal;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.artifacts.ConfigurationContainer;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.compile.CompileOptions;
import org.gradle.api.tasks.compile.JavaCompile;

/** Adds jmlfuzz's tasks to a Java project. It reads no other project, so it can be isolated. */
public final class JmlfuzzPlugin implements Plugin<Project> {
    @Override
    public void apply(Project project) {
        project.getPluginManager().apply(JavaPlugin.class);
        List<String> added = new ArrayList<>();
        add(project, added, "jmlfuzzFuzz", Goal.FUZZ, "Searches for bugs.");
        add(project, added, "jmlfuzzAccept", Goal.ACCEPT, "Records known findings.");
        add(project, added, "jmlfuzzReplay", Goal.REPLAY, "Runs the saved inputs again.");
        add(project, added, "jmlfuzzJunit", Goal.JUNIT, "Writes JUnit tests for the saved inputs.");
        add(project, added, "jmlfuzzReport", Goal.REPORT, "Writes a report on the latest run.");
        project.getTasks().named("check", check -> check.dependsOn("jmlfuzzReplay"));
    }

    /** The tasks share one output folder, so each waits for those that were added before it. */
    private static void add(
            Project project, List<String> added, String name, Goal goal, String description) {
        Object[] earlier = added.toArray();
        added.add(name);
        project.getTasks()
                .register(
                        name,
                        JmlfuzzTask.class,
                        task -> {
                            task.setGroup("verification");
                            task.setDescription(description);
                            task.mustRunAfter(earlier);
                            task.getGoal().set(goal);
                            describe(project, task);
                        });
    }

    private static void describe(Project project, JmlfuzzTask task) {
        SourceSetContainer sets = project.getExtensions().getByType(SourceSetContainer.class);
        SourceSet main = sets.getByName(SourceSet.MAIN_SOURCE_SET_NAME);
        SourceSet test = sets.getByName(SourceSet.TEST_SOURCE_SET_NAME);
        JavaCompile compile =
                project.getTasks().named(main.getCompileJavaTaskName(), JavaCompile.class).get();
        task.getProjectFolder().set(project.getLayout().getProjectDirectory());
        task.getBuildFolder().set(project.getLayout().getBuildDirectory());
        task.getJavaHome()
                .convention(
                        compile.getJavaCompiler()
                                .map(javac -> javac.getMetadata().getInstallationPath()));
        task.getSettings().set(project.provider(() -> settings(main, test, compile)));
        task.getSources().from(project.provider(compile::getSource));
        task.getClasses().from(main.getOutput());
        ConfigurationContainer all = project.getConfigurations();
        task.getLibraries()
                .from(
                        all.named(main.getRuntimeClasspathConfigurationName()),
                        project.provider(compile::getClasspath));
        task.getProcessors().from(project.provider(main::getAnnotationProcessorPath));
        task.getTestLibraries()
                .from(
                        all.named(test.getRuntimeClasspathConfigurationName()),
                        all.named(test.getCompileClasspathConfigurationName()));
    }

    private static Map<String, List<String>> settings(
            SourceSet main, SourceSet test, JavaCompile compile) {
        CompileOptions options = compile.getOptions();
        Map<String, List<String>> facts = new LinkedHashMap<>();
        facts.put("sources", texts(main.getJava().getSrcDirs()));
        facts.put("resources", texts(main.getResources().getSrcDirs()));
        facts.put("tests", texts(test.getJava().getSrcDirs()));
        facts.put("test-sources", texts(test.getJava().getSrcDirs()));
        facts.put("test-resources", texts(test.getResources().getSrcDirs()));
        facts.put("generated", text(options.getGeneratedSourceOutputDirectory().getOrNull()));
        facts.put("release", text(options.getRelease().getOrNull()));
        facts.put("source", text(compile.getSourceCompatibility()));
        facts.put("encoding", text(options.getEncoding()));
        facts.put("option", texts(options.getAllCompilerArgs()));
        return facts;
    }

    private static List<String> text(Object value) {
        return texts(value == null ? Collections.emptyList() : Collections.singleton(value));
    }

    private static List<String> texts(Iterable<?> values) {
        List<String> texts = new ArrayList<>();
        values.forEach(value -> texts.add(value.toString()));
        return texts;
    }
}
