//! Random expressions have one meaning, whether they are evaluated on unknowns and then interpreted,
//! or evaluated with constants in place of the unknowns. `XCC_EXPRESSIONS` sets how many.

use fastrand::Rng;

use super::{constant, run, show};
use crate::model::Assignment;

const VARIABLES: &str = r#"
    var x in -1..2  var y in [0, 1, 3]  var z in 0..2  var b in bool
    var p in [(0, 1), (1, 1), (2, 0)]  var w in ["", "a", "ba"]  var l in [[], [1], [2, 0]]
"#;

const DEFINITIONS: &str = "
    let v = {0: x, 1: y, 2: z}  let k = 1
    fn steps(n) = if n <= 0 then 0 else 1 + steps(n - 2)
    fn clamp(n) { if n < 0 { return 0 } else if n > 1 { let top = 2  return top }  return n }
    fn swap((a, b)) = (b, a)
";

/// The forms of each type, leaves first. A capital stands for an expression: an integer, a truth,
/// a pair, a list, a map or a text.
const FORMS: &[(char, usize, &str)] = &[
    (
        'I',
        8,
        "x; y; z; k; k; 0; 1; 2; I + I; I - I; I * I; I / I; I % I; -I; abs(I); I + I - I + I - I; L[I]; M[I]; P[0]; P[I]; \
        len(L); len(M); len(T); sum(L); sum(M); product(L); min(L); max(I, I); count(B, B); count(B for k in L); \
        if B then I else I; int(B); steps(I); clamp(I); (a = I, c = I).c; sum(I for (k, _) in zip(L, L)); \
        sum(k * j for (k, j) in entries(L)); sum(k + j for (k, j) in entries(M)); [L, L][I][I]",
    ),
    (
        'B',
        4,
        "b; x < y; z == k; true; not B; B and B; B or B; B implies B; I == I; I != I; I < I; I <= I < I; I in L; I not in L; \
        I in M; P == P; P != P; P < P; P in [P, P]; P not in rect(2, 2); L == L; L != L; L <= L; T == T; T < T; T in T; B == B; \
        all(B for k in L); any(B for k in L where B); all_different(L); all_different(P, P); if B then B else B; \
        connected(L, [(0, 1), P]); connected(0..2, [(k, I) for k in L]); is_int(T)",
    ),
    (
        'P',
        3,
        "p; (x, y); (0, 1); (I, I); P + P; P - P; -P; I * P; swap(P); reverse(P); if B then P else P; [P, P][I]",
    ),
    (
        'L',
        5,
        "l; [x, y]; [1, 0, 2]; 0..z; values(v); []; [I]; [I, I, I]; I % 3..I % 4; I % 2..<I % 4; [I for k in L]; [k for k in L where B]; \
        [I for k in L, _ in L where B]; L ++ L; reverse(L); sort(L); unique(L); flatten([L, L]); flatten([k, I] for k in L); \
        [I, I, I][I % 3..I % 3]; indices(L); keys(M); values(M); if B then L else L; [L, L][I]; [k for k in P]",
    ),
    (
        'M',
        2,
        "v; {1: 2, 0: 0}; {I: I}; {I: I, I: I}; {k: I for k in L}; {k: k for k in L where B}; if B then M else M",
    ),
    (
        'T',
        2,
        r#"w; "a"; T ++ T; text(I); text(L); reverse(T); T[I]; join(L, T); if B then T else T; join(c for c in T where B)"#,
    ),
];

fn expression(random: &mut Rng, kind: char, depth: usize) -> String {
    let Some(&(_, leaves, forms)) = FORMS.iter().find(|form| form.0 == kind) else {
        return kind.into();
    };
    let forms: Vec<_> = forms.split("; ").collect();
    let leaf = depth == 0 || random.usize(..5) == 0;
    let form = forms[random.usize(if leaf { 0..leaves } else { leaves..forms.len() })];
    format!(
        "({})",
        form.chars()
            .map(|part| expression(random, part, depth.saturating_sub(1)))
            .collect::<String>()
    )
}

#[test]
fn unknowns_mean_what_constants_do() {
    let cases = std::env::var("XCC_EXPRESSIONS").map_or(600, |cases| cases.parse().unwrap());
    let (mut compared, mut defined) = (0, 0);
    for seed in 0..cases {
        let mut random = Rng::with_seed(seed);
        let kind = FORMS[random.usize(..FORMS.len())].0;
        let expression = expression(&mut random, kind, 1 + seed as usize % 3);
        let model = |rest: String| run(&format!("{VARIABLES} {DEFINITIONS} {rest}"));
        let symbolic = model(format!("let e = {expression}  show e"));
        if let Err(error) = &symbolic.outcome {
            let of_constants =
                ["division by zero", "out of range", "has no key", "of nothing", "two values"];
            assert!(
                of_constants.iter().any(|fault| error.message.contains(fault)),
                "{expression}\n{}",
                symbolic.report()
            );
            continue;
        }
        // `text` makes the whole value one term, so that only the interpreter works it out.
        let (whole, shown) = (
            model(format!("let e = text([{expression}])  show e")),
            model(format!("show {expression}")),
        );
        let variables = &symbolic.program().model.variables;
        for _ in 0..6 {
            let values: Vec<_> = variables
                .iter()
                .map(|variable| random.u32(..variable.domain.len() as u32))
                .collect();
            let lets = variables.iter().zip(&values).map(|(variable, &at)| {
                format!("let {} = {} ", variable.name, variable.domain[at as usize])
            });
            let constants: String = lets.collect();
            let assignment = Assignment { values, ..Assignment::default() };
            let value = show(symbolic.program(), &assignment).ok();
            let context = format!("{expression} after {constants}");
            assert_eq!(value, show(shown.program(), &assignment).ok(), "{context}");
            let written = value
                .as_ref()
                .map(|value| crate::model::Value::text(format!("[{value}]")).to_string());
            assert_eq!(show(whole.program(), &assignment).ok(), written, "{context}");
            let plain = constant(&format!("{constants} {DEFINITIONS}"), &expression);
            if !plain.starts_with("error") {
                assert_eq!(value, Some(plain), "{context}");
                defined += 1;
            }
            compared += 1;
        }
    }
    assert!(
        compared > 4 * cases && defined > compared / 2,
        "only {defined} of {compared} had a value"
    );
}
