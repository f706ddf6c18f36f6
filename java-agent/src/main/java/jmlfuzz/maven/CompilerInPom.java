package jmlfuzz.maven;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Properties;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/**
 * The compiler's parameters, as the effective POM and the properties give them. This serves where
 * the goal itself is not at hand, or hides its fields.
 */
public final class CompilerInPom implements Settings {
    private final MavenProject project;
    private final Properties properties = new Properties();

    /** Null if the POM has none. */
    private final Xpp3Dom configuration;

    public CompilerInPom(MavenSession session, MavenProject project, String executionId) {
        this.project = project;
        properties.putAll(project.getProperties());
        properties.putAll(session.getUserProperties());
        Plugin plugin = project.getPlugin("org.apache.maven.plugins:maven-compiler-plugin");
        Object found = plugin == null ? null : plugin.getConfiguration();
        PluginExecution execution =
                plugin == null ? null : plugin.getExecutionsAsMap().get(executionId);
        if (execution != null && execution.getConfiguration() != null) {
            found = execution.getConfiguration();
        }
        configuration = (Xpp3Dom) found;
    }

    /** Null if the POM does not set the parameter. */
    public Xpp3Dom element(String name) {
        return configuration == null ? null : configuration.getChild(name);
    }

    @Override
    public Object parameter(String name) {
        if (element(name) != null) {
            return element(name).getValue();
        } else if (name.equals("generatedSourcesDirectory")) {
            return project.getBuild().getDirectory() + "/generated-sources/annotations";
        }
        return properties.getProperty(
                name.equals("encoding")
                        ? "project.build.sourceEncoding"
                        : "maven.compiler." + name);
    }

    @Override
    public Collection<?> values(String name) {
        if (element(name) == null && name.equals("compileSourceRoots")) {
            return project.getCompileSourceRoots();
        }
        List<String> values = new ArrayList<>();
        for (Xpp3Dom child : element(name) == null ? new Xpp3Dom[0] : element(name).getChildren()) {
            values.add(child.getValue());
        }
        return values;
    }
}
