//! jmlfuzz reads the constraints of Bean Validation as Hibernate Validator does.
//!
//! The search itself makes the values. For each constraint, one method asserts that Hibernate accepts
//! every argument that jmlfuzz has let in. Another returns every value that Hibernate accepts, which
//! jmlfuzz must then accept as a result. So any disagreement is a finding.

use crate::support::{Sandbox, jars};

const JARS: [&str; 4] = [
    "org.hibernate.validator:hibernate-validator:8.0.2.Final",
    "jakarta.validation:jakarta.validation-api:3.0.2",
    "org.jboss.logging:jboss-logging:3.4.3.Final",
    "com.fasterxml:classmate:1.5.1",
];

const DECLARATIONS: [&str; 30] = [
    "@Min(-3) @Max(70) int",
    "@Min(5) Long",
    "@Max(9007199254740992L) long",
    "@Min(1) double",
    "@Max(10) BigDecimal",
    "@Min(-1) BigInteger",
    "@Min(12) String",
    r#"@DecimalMin(value = "0.1", inclusive = false) BigDecimal"#,
    r#"@DecimalMax("2.5") int"#,
    r#"@DecimalMax(value = "0.3", inclusive = false) double"#,
    r#"@DecimalMin("0.1") float"#,
    "@Positive double",
    "@PositiveOrZero double",
    "@Negative BigDecimal",
    "@NegativeOrZero float",
    "@Digits(integer = 2, fraction = 1) BigDecimal",
    "@Digits(integer = 3, fraction = 2) double",
    "@Digits(integer = 1, fraction = 1) String",
    "@Size(min = 2, max = 4) String",
    "@Size(max = 2) Map<String, Integer>",
    "@NotEmpty int[]",
    "@NotBlank String",
    "@AssertTrue Boolean",
    r#"@Pattern(regexp = "[a-c]+x?", flags = Pattern.Flag.CASE_INSENSITIVE) String"#,
    "@Email String",
    "@Past LocalDate",
    "@FutureOrPresent Year",
    "@NotEmpty List<@Positive Integer>",
    "Map<@Size(max = 1) String, @Min(3) Integer>",
    "Optional<@NotNull @Max(4) Integer>",
];

const PROGRAM: &str = "
import jakarta.validation.*;
import jakarta.validation.constraints.*;
import java.math.*;
import java.time.*;
import java.util.*;
import org.hibernate.validator.messageinterpolation.ParameterMessageInterpolator;

public class Agree {
    private static final Validator HIBERNATE = Validation.byDefaultProvider().configure()
        .messageInterpolator(new ParameterMessageInterpolator()).buildValidatorFactory().getValidator();

    private static boolean isValid(String field, Object value) {
        return HIBERNATE.validateValue(Agree.class, field, value).isEmpty();
    }

    static { HIBERNATE.getConstraintsForClass(Agree.class); }
";

fn members((number, declaration): (usize, &&'static str)) -> String {
    // Each annotation ends at the first space that is outside its parentheses.
    let after_annotation = |text: &'static str| {
        let end = text.find([' ', '(']).unwrap();
        if text[end..].starts_with('(') { text.split_once(") ").unwrap().1 } else { &text[end..] }
    };
    let (start, rest) = declaration.split_once('@').unwrap();
    let plain = start.to_owned() + &rest.split('@').map(after_annotation).collect::<String>();
    let is_valid = format!(r#"isValid("field{number}", value)"#);
    format!(
        "private {declaration} field{number};
        public static void letsIn{number}({declaration} value) {{ assert {is_valid}; }}
        public static {declaration} letsOut{number}({plain} value) throws Exception {{
            if (!{is_valid}) throw new Exception();
            return value;
        }}\n"
    )
}

#[test]
fn hibernate_validator_agrees_on_every_value() {
    let members: String = DECLARATIONS.iter().enumerate().map(members).collect();
    let sandbox = Sandbox::with("Agree.java", format!("{PROGRAM}{members}}}"));
    let class_path = JARS.map(|it| jars::fetch(it).to_str().unwrap().to_owned()).join(":");
    let run = sandbox.fuzz(60_000, &["--classpath", &class_path, "--target", "Agree#lets*", "-v"]);
    run.expect(0, &[]);
    assert_eq!(run.list("targets").len(), 2 * DECLARATIONS.len());
    for target in run.list("targets") {
        assert!(target["valid_calls"].as_u64().unwrap() > 100, "{target}\n{}", run.text);
    }
}
