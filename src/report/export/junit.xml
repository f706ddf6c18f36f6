{% macro totals(outcomes) -%}
tests="{{ outcomes|length }}" failures="{{ outcomes|select("eq", "failure")|list|length }}" errors="0"
{%- endmacro %}
{% macro text(lines) %}
{% for line in lines %}
{{ line }}
{% endfor %}
{% endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by jmlfuzz report -->
<testsuites name="jmlfuzz" {{ totals(outcomes) }} time="{{ seconds }}">
{% for suite, file, cases in suites %}
  <testsuite name="{{ suite }}" {{ totals(cases|map(attribute="outcome")|list) }} skipped="{{ cases|selectattr("outcome", "eq", "skipped")|list|length }}"{% if file %} file="{{ file }}"{% endif %}>
  {% for case in cases %}
    <testcase classname="{{ suite }}" name="{{ case.name }}">
    {% if case.outcome == "failure" %}
      <failure type="{{ case.kind }}" message="{{ case.message }}">{{ text(case.lines) }}</failure>
    {% else %}
      {% if case.outcome == "skipped" %}
      <skipped message="{{ case.message }}"/>
      {% endif %}
      {% if case.lines %}
      <system-out>{{ text(case.lines) }}</system-out>
      {% endif %}
    {% endif %}
    </testcase>
  {% endfor %}
  </testsuite>
{% endfor %}
</testsuites>
