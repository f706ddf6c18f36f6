package jmlfuzz.maven;

import java.io.File;
import java.util.Collection;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.descriptor.Parameter;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.DependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionResult;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.graph.Dependency;

/** Reports how each module was compiled, and which files the goals of other plugins were given. */
public final class GoalReporter implements MojoExecutionListener {
    /** Injected by Maven, as {@code META-INF/plexus/components.xml} asks. */
    private ProjectDependenciesResolver resolver;

    @Override
    public void beforeMojoExecution(MojoExecutionEvent event) {}

    @Override
    public void afterExecutionFailure(MojoExecutionEvent event) {}

    @Override
    public void afterMojoExecutionSuccess(MojoExecutionEvent event) throws MojoExecutionException {
        MojoExecution execution = event.getExecution();
        Goal goal = new Goal(event.getMojo());
        if (!execution.getArtifactId().equals("maven-compiler-plugin")) {
            inputs(execution, goal, event.getProject()).send();
        } else if (execution.getGoal().equals("compile") && !goal.isOn("multiReleaseOutput")) {
            try {
                Facts facts = folders(goal, event.getProject());
                addOptions(facts, goal);
                addProcessors(facts, goal, event.getProject());
                addDependencies(facts, event.getSession(), event.getProject());
                addTests(facts, event.getSession(), event.getProject());
                facts.send();
            } catch (ReflectiveOperationException
                    | DependencyResolutionException
                    | DependencyResolutionRequiredException failure) {
                throw new MojoExecutionException(failure.toString(), failure);
            }
        }
    }

    /**
     * Reports each existing file that a goal's parameters name. Plugins do not declare what they
     * read, but a parser generator, for example, has a parameter for the folder of its grammars.
     */
    private static Facts inputs(MojoExecution execution, Goal goal, MavenProject project) {
        Facts facts = new Facts();
        if (execution.getMojoDescriptor().getParameters() == null) {
            return facts;
        }
        for (Parameter parameter : execution.getMojoDescriptor().getParameters()) {
            for (Object value : goal.values(parameter.getName())) {
                if (value instanceof File || value instanceof String) {
                    File given = new File(value.toString());
                    File file =
                            given.isAbsolute()
                                    ? given
                                    : new File(project.getBasedir(), given.getPath());
                    facts.add("named", file.exists() ? file : null);
                }
            }
        }
        return facts;
    }

    private static Facts folders(Goal compiler, MavenProject project) {
        Facts facts = new Facts().add("module", project.getBasedir());
        facts.add("build", project.getBuild().getDirectory());
        facts.add("output", project.getBuild().getOutputDirectory());
        facts.add("tests", project.getBuild().getTestSourceDirectory());
        facts.addAll("sources", compiler.values("compileSourceRoots"));
        facts.add("generated", compiler.parameter("generatedSourcesDirectory"));
        facts.addAll("include", compiler.values("includes"));
        facts.addAll("exclude", compiler.values("excludes"));
        project.getResources().forEach(each -> facts.add("resources", each.getDirectory()));
        for (String filter : project.getBuild().getFilters()) {
            facts.add("input", project.getBasedir().toPath().resolve(filter));
        }
        return facts;
    }

    private static void addOptions(Facts facts, Goal compiler) {
        facts.add("release", compiler.parameter("release"));
        facts.add("source", compiler.parameter("source"));
        facts.add("encoding", compiler.parameter("encoding"));
        facts.addAll("option", compiler.values("compilerArgs"));
        facts.add("option", compiler.parameter("compilerArgument"));
        facts.add("option", compiler.isOn("enablePreview") ? "--enable-preview" : null);
        facts.add("option", compiler.isOn("parameters") ? "-parameters" : null);
    }

    private static void addProcessors(Facts facts, Goal compiler, MavenProject project)
            throws ReflectiveOperationException, DependencyResolutionRequiredException {
        if (!"none".equals(compiler.parameter("proc"))) {
            // Only the plugin knows how it resolves its annotationProcessorPaths.
            Collection<?> path = (Collection<?>) compiler.call("resolveProcessorPathEntries");
            facts.addAll(
                    "processor-path", path == null ? project.getCompileClasspathElements() : path);
            facts.addAll("processor", compiler.values("annotationProcessors"));
        }
    }

    /** Resolves the dependencies again, since compiling has left out those with runtime scope. */
    private void addDependencies(Facts facts, MavenSession session, MavenProject project)
            throws DependencyResolutionException {
        DependencyResolutionRequest request =
                new DefaultDependencyResolutionRequest(project, session.getRepositorySession());
        request.setResolutionFilter(
                (node, parents) ->
                        node.getDependency() == null
                                || !node.getDependency().getScope().equals("test"));
        for (Dependency dependency : resolver.resolve(request).getResolvedDependencies()) {
            Artifact artifact = dependency.getArtifact();
            MavenProject sibling = sibling(session, artifact);
            if (sibling != null) {
                facts.add("sibling", sibling.getBasedir());
            } else if (artifact.getExtension().equals("jar")) {
                facts.add("library", name(artifact) + "=" + artifact.getFile());
            }
        }
    }

    /** The main sources can be fuzzed without the tests, so nothing here fails the build. */
    private void addTests(Facts facts, MavenSession session, MavenProject project) {
        facts.addAll("test-sources", project.getTestCompileSourceRoots());
        project.getTestResources()
                .forEach(each -> facts.add("test-resources", each.getDirectory()));
        DependencyResolutionRequest request =
                new DefaultDependencyResolutionRequest(project, session.getRepositorySession());
        DependencyResolutionResult result;
        try {
            result = resolver.resolve(request);
        } catch (DependencyResolutionException failure) {
            result = failure.getResult();
        }
        for (Dependency dependency : result.getUnresolvedDependencies()) {
            facts.add("unresolved", name(dependency.getArtifact()));
        }
        for (Dependency dependency : result.getResolvedDependencies()) {
            Artifact artifact = dependency.getArtifact();
            if (dependency.getScope().equals("test") && artifact.getExtension().equals("jar")) {
                facts.add("test-library", artifact.getFile());
            }
        }
    }

    private static String name(Artifact artifact) {
        String name = artifact.getGroupId() + ":" + artifact.getArtifactId();
        return artifact.getClassifier().isEmpty() ? name : name + ":" + artifact.getClassifier();
    }

    private static MavenProject sibling(MavenSession session, Artifact artifact) {
        for (MavenProject project : session.getProjects()) {
            if (project.getGroupId().equals(artifact.getGroupId())
                    && project.getArtifactId().equals(artifact.getArtifactId())
                    && project.getVersion().equals(artifact.getBaseVersion())) {
                return project;
            }
        }
        return null;
    }
}
