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
            MavenSession session = event.getSession();
            MavenProject project = event.getProject();
            Settings compiler =
                    goal.isWrapped()
                            ? new CompilerInPom(session, project, execution.getExecutionId())
                            : goal;
            try {
                // Only the plugin knows how it resolves its annotationProcessorPaths.
                Collection<?> processors = (Collection<?>) goal.call("resolveProcessorPathEntries");
                Facts facts = ModuleFacts.of(project, compiler, processors);
                addDependencies(facts, session, project);
                facts.send();
            } catch (ReflectiveOperationException | DependencyResolutionRequiredException failure) {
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

    /**
     * Resolves the dependencies again, since compiling has left out those for running and testing.
     * The build works without those, as when it is offline, so nothing here fails it.
     */
    private void addDependencies(Facts facts, MavenSession session, MavenProject project) {
        DependencyResolutionRequest request =
                new DefaultDependencyResolutionRequest(project, session.getRepositorySession());
        DependencyResolutionResult result;
        try {
            result = resolver.resolve(request);
        } catch (DependencyResolutionException failure) {
            result = failure.getResult();
        }
        for (Dependency dependency : result.getUnresolvedDependencies()) {
            String fact = isForTests(dependency) ? "unresolved" : "unresolved-library";
            facts.add(fact, name(dependency.getArtifact()));
        }
        for (Dependency dependency : result.getResolvedDependencies()) {
            Artifact artifact = dependency.getArtifact();
            MavenProject sibling = isForTests(dependency) ? null : sibling(session, artifact);
            if (sibling != null) {
                facts.add("sibling", sibling.getBasedir());
            } else if (artifact.getExtension().equals("jar") && isForTests(dependency)) {
                facts.add("test-library", artifact.getFile());
            } else if (artifact.getExtension().equals("jar")) {
                facts.add("library", name(artifact) + "=" + artifact.getFile());
            }
        }
    }

    private static boolean isForTests(Dependency dependency) {
        return dependency.getScope().startsWith("test");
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
