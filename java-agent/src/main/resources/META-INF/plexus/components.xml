<?xml version="1.0" encoding="UTF-8"?>
<!-- Makes the agent an extension of Maven, when it is on maven.ext.class.path. -->
<component-set>
  <components>
    <component>
      <role>org.apache.maven.execution.MojoExecutionListener</role>
      <role-hint>jmlfuzz</role-hint>
      <implementation>jmlfuzz.maven.GoalReporter</implementation>
      <requirements>
        <requirement>
          <role>org.apache.maven.project.ProjectDependenciesResolver</role>
          <field-name>resolver</field-name>
        </requirement>
      </requirements>
    </component>
    <component>
      <role>org.apache.maven.eventspy.EventSpy</role>
      <role-hint>jmlfuzz</role-hint>
      <implementation>jmlfuzz.maven.BuildFileReporter</implementation>
    </component>
  </components>
</component-set>
