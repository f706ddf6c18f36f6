package jmlfuzz.maven;

import org.apache.maven.eventspy.AbstractEventSpy;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositoryEvent;

/**
 * Reports the files that configure a build, and the snapshot artifacts that it resolves. Either may
 * change, and the build must then be run again.
 */
public final class BuildFileReporter extends AbstractEventSpy {
    @Override
    public void onEvent(Object event) {
        if (event instanceof RepositoryEvent) {
            reportSnapshot((RepositoryEvent) event);
        } else if (event instanceof ExecutionEvent
                && ((ExecutionEvent) event).getType() == ExecutionEvent.Type.SessionStarted) {
            reportBuildFiles(((ExecutionEvent) event).getSession());
        }
    }

    private static void reportSnapshot(RepositoryEvent event) {
        if (event.getType() == RepositoryEvent.EventType.ARTIFACT_RESOLVED
                && event.getArtifact().isSnapshot()
                && event.getFile() != null
                && event.getFile().isFile()) {
            new Facts().add("input", event.getFile()).send();
        }
    }

    private static void reportBuildFiles(MavenSession session) {
        Facts facts = new Facts();
        facts.add("script", session.getRequest().getUserSettingsFile());
        facts.add("script", session.getRequest().getGlobalSettingsFile());
        for (MavenProject project : session.getAllProjects()) {
            for (MavenProject each = project; each != null; each = each.getParent()) {
                facts.add("script", each.getFile());
            }
        }
        facts.send();
    }
}
