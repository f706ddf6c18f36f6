package jmlfuzz.maven;

import java.util.Collection;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.project.MavenProject;

/** How a module is compiled, apart from its dependencies. The Maven plug-in compiles this too. */
public final class ModuleFacts {
    private ModuleFacts() {}

    /**
     * @param processorPath null if the compiler looks for processors on the class path
     */
    public static Facts of(MavenProject project, Settings compiler, Collection<?> processorPath)
            throws DependencyResolutionRequiredException {
        Facts facts = folders(project, compiler);
        facts.add("release", compiler.parameter("release"));
        facts.add("source", compiler.parameter("source"));
        facts.add("encoding", compiler.parameter("encoding"));
        facts.addAll("option", compiler.values("compilerArgs"));
        facts.add("option", compiler.parameter("compilerArgument"));
        facts.add("option", compiler.isOn("enablePreview") ? "--enable-preview" : null);
        facts.add("option", compiler.isOn("parameters") ? "-parameters" : null);
        if (!"none".equals(compiler.parameter("proc"))) {
            facts.addAll(
                    "processor-path",
                    processorPath == null ? project.getCompileClasspathElements() : processorPath);
            facts.addAll("processor", compiler.values("annotationProcessors"));
        }
        return facts;
    }

    private static Facts folders(MavenProject project, Settings compiler) {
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
        facts.addAll("test-sources", project.getTestCompileSourceRoots());
        project.getTestResources()
                .forEach(each -> facts.add("test-resources", each.getDirectory()));
        return facts;
    }
}
