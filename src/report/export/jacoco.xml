{% macro counters(all, indent) %}
{% for type, (missed, covered) in [
    ("INSTRUCTION", all.instructions), ("BRANCH", all.branches), ("LINE", all.lines),
    ("COMPLEXITY", all.complexity), ("METHOD", all.methods), ("CLASS", all.classes)
] if missed or covered %}
{{ "  " * indent }}<counter type="{{ type }}" missed="{{ missed }}" covered="{{ covered }}"/>
{% endfor %}
{% endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
<!-- Written by jmlfuzz report -->
{% if unmeasured %}
<!-- Classes left out, as too large to be measured: {{ unmeasured }} -->
{% endif %}
<report name="jmlfuzz">
  <sessioninfo id="jmlfuzz-{{ seed }}" start="{{ started }}" dump="{{ ended }}"/>
{% for package in packages %}
  <package name="{{ package.name }}">
  {% for class in package.classes %}
    <class name="{{ class.name }}"{% if class.source %} sourcefilename="{{ class.source }}"{% endif %}>
    {% for method in class.methods %}
      <method name="{{ method.name }}" desc="{{ method.descriptor }}"{% if method.line %} line="{{ method.line }}"{% endif %}>
{{ counters(method.counters, 4) }}      </method>
    {% endfor %}
{{ counters(class.counters, 3) }}    </class>
  {% endfor %}
  {% for source in package.sources %}
    <sourcefile name="{{ source.name }}">
    {% for number, line in source.lines %}
      <line nr="{{ number }}" mi="{{ line.instructions[0] }}" ci="{{ line.instructions[1] }}" mb="{{ line.branches[0] }}" cb="{{ line.branches[1] }}"/>
    {% endfor %}
{{ counters(source.counters, 3) }}    </sourcefile>
  {% endfor %}
{{ counters(package.counters, 2) }}  </package>
{% endfor %}
{{ counters(totals, 1) }}</report>
