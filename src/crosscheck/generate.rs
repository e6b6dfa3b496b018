//! Small random models that use every construct of the language.

use fastrand::Rng;

pub fn model(rng: &mut Rng) -> String {
    let mut writer = Writer {
        rng,
        text: String::new(),
        ints: vec![],
        truths: vec![],
        others: vec![],
        array: false,
        flags: false,
    };
    writer.declarations();
    for _ in 0..writer.rng.usize(1..4) {
        let statement = writer.statement();
        writer.line(&statement);
    }
    if writer.rng.u8(..3) == 0 {
        let verb = if writer.text.contains(" cost ") {
            "minimize"
        } else {
            writer.pick(&["minimize", "maximize"])
        };
        let objective = writer.int(2);
        writer.line(&format!("{verb} {objective}"));
    }
    writer.text
}

struct Writer<'a> {
    rng: &'a mut Rng,
    text: String,
    /// Expressions over the unknowns, by kind.
    ints: Vec<String>,
    truths: Vec<String>,
    others: Vec<(String, Vec<&'static str>)>,
    /// Whether there is a map `x` from `0..<n` to integer variables.
    array: bool,
    /// Whether there is a map `f` from `0..<n` to truth variables.
    flags: bool,
}

impl Writer<'_> {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn line(&mut self, line: &str) {
        self.text += line;
        self.text += "\n";
    }

    fn several(&mut self, most: usize, mut each: impl FnMut(&mut Self) -> String) -> String {
        let parts: Vec<_> = (0..self.rng.usize(2..=most)).map(|_| each(self)).collect();
        parts.join(", ")
    }

    /// Together they have at most a few thousand assignments.
    fn declarations(&mut self) {
        self.line("fn gap(a, b) = if a < b then b - a else a - b");
        self.line("var y in [-1, 0, 2]");
        self.ints.push("y".into());
        match self.rng.u8(..8) {
            0 => self.integers(4, 4),
            1 => {
                self.integers(3, 3);
                self.truth_variables(3);
            }
            2 => self.truth_variables(6),
            3 => {
                self.integers(2, 3);
                self.compounds();
            }
            4 | 5 => self.board(),
            6 => self.raw(),
            _ => self.integers(5, 3),
        }
    }

    fn integers(&mut self, count: usize, size: i64) {
        let low = self.pick(&[0, 0, 1, -1]);
        let domain = match self.rng.u8(..12) {
            0 => format!("0..<min(i, {size})"),
            1 | 2 => format!("0..min(i, {})", size - 1),
            3 => "[3, 1, 1, 0]".into(),
            _ => format!("{low}..<{}", low + size),
        };
        self.line(&format!("var x[i in 0..<{count}] in {domain}"));
        self.ints.extend((0..count).map(|i| format!("x[{i}]")));
        self.array = true;
        if self.rng.u8(..4) == 0 && count as i64 <= size {
            self.line("require all_different(x)");
        }
        if self.rng.u8(..8) == 0 {
            self.line("branch on x");
        }
    }

    fn truth_variables(&mut self, count: usize) {
        self.line(&format!("var f[0..<{count}] in bool"));
        self.truths.extend((0..count).map(|i| format!("f[{i}]")));
        self.flags = true;
    }

    fn compounds(&mut self) {
        self.line("enum Colour { red, green, blue }");
        self.line("var c in Colour\nvar t in rect(2, 2)\nvar w in [\"ab\", \"ba\", \"abc\"]");
        self.line("var m in [none, 1]");
        self.ints
            .extend(["t[0]", "(t + (1, y))[1]", "len(w)", "(p = y, q = t[1]).q"].map(String::from));
        self.ints.extend(
            ["{red: 1, green: x[0], blue: 5}[c]", "(if m == none then 0 else m)"].map(String::from),
        );
        let truths =
            ["c < blue", "t == (x[0], x[1])", "(x[0], y) <= t", "w[x[0]] == \"a\"", "m == y"];
        self.truths.extend(truths.map(|truth| format!("({truth})")));
        self.others.push(("c".into(), vec!["red", "blue"]));
        self.others.push(("t".into(), vec!["(0, 1)", "(y, 1)", "(x[1], x[0])"]));
        self.others.push(("\"{w}{y}\"".into(), vec!["\"ab0\"", "\"ba2\""]));
    }

    fn board(&mut self) {
        let (lattice, cells, pair) = self.pick(&[
            ("", "rect(2, 3)", "[(0, 0), (0, 1)]"),
            ("", "rect(2, 2) ++ [(2, 1)]", "[(0, 0), (1, 0)]"),
            ("", "box(2, 1, 2)", "[(0, 0), (0, 1)]"),
            (": hex", "[(0, 0), (0, 2), (1, 1), (1, 3), (2, 2)]", "[(0, 0), (0, 2)]"),
            (": triangle", "rect(2, 3)", "[(0, 0), (0, 1)]"),
        ]);
        self.line(&format!("let cells = {cells}\nboard b{lattice} = cells"));
        self.line(&format!("tile D = {pair}\ntile M = [(0, 0)]"));
        for (tile, bounds) in
            [("D", ["", " times any", " times 0..2"]), ("M", ["", " times 0..1", " times 1..2"])]
        {
            let times = self.pick(&bounds);
            let with = self.pick(&[
                "",
                " with rotations",
                " with reflections",
                " with rotations, reflections",
            ]);
            self.line(&format!("place {tile} on b{times}{with}"));
        }
        if self.rng.u8(..5) == 0 {
            self.line("require filled(b)");
        }
        let ints = [
            "len(placed(b))",
            "count(b[p] == \"D\" for p in b)",
            "count(b[p] == none for p in b)",
            "count(t.name == \"M\" for t in placed(b))",
            "sum(t.cells[0][1] for t in placed(b))",
        ];
        self.ints.extend(ints.map(String::from));
        let truths = [
            "b[cells[0]] == b[cells[1]]",
            "b[cells[1]] != b[cells[2]]",
            "b[cells[y]] == \"D\"",
            "filled(b)",
            "all(cells[1] in t.cells for t in placed(b) where t.name == \"D\")",
            "any(b[p] == \"D\" for p in cells[0..2])",
            "all_different(b[p] for p in cells[0..2] where b[p] != none)",
            "connected([p for p in b where b[p] != none], [(cells[i], cells[i + 1]) for i in 0..2])",
        ];
        self.truths.extend(truths.map(|truth| format!("({truth})")));
        self.others.push(("b[cells[3]]".into(), vec!["none", "\"D\"", "b[cells[0]]"]));
    }

    fn raw(&mut self) {
        let times = self.pick(&["", " times 0..2", " times 1..3", " times 2"]);
        self.line(&format!("primary p{times}\nprimary q times 0..2\nsecondary s[0..1]"));
        for _ in 0..self.rng.usize(3..7) {
            let mut option = self.pick(&["option p", "option q", "option p, q"]).to_string();
            for item in ["s[0]", "s[1]"] {
                match self.rng.u8(..5) {
                    0 => option += &format!(", {item}"),
                    1 | 2 => option += &format!(", {{{item}: {}}}", self.rng.u8(1..3)),
                    _ => {}
                }
            }
            if self.rng.u8(..8) == 0 {
                option += &format!(" cost {}", self.rng.i8(-2..5));
            }
            self.line(&option);
        }
        self.ints.push("count(s[i] != none for i in s)".into());
        self.ints.push("(if s[0] in [1, 2] then s[0] else 0)".into());
        self.truths.extend(["(s[0] == s[1])", "(s[1] == none)", "(s[0] == y)"].map(String::from));
        self.others.push(("s[1]".into(), vec!["none", "true", "1", "s[0]"]));
    }

    fn statement(&mut self) -> String {
        let depth = self.rng.u32(1..4);
        match self.rng.u8(..10) {
            0 => format!(
                "if {} {{ require {} }} else {{ require {} }}",
                self.truth(1),
                self.truth(1),
                self.truth(1)
            ),
            1 => format!(
                "for v in {} {{ require v {} {} }}",
                self.list(1),
                self.comparison(),
                self.int(1)
            ),
            2 => {
                format!("require {} implies {} and {}", self.truth(0), self.truth(1), self.truth(1))
            }
            _ => format!("require {}", self.truth(depth)),
        }
    }

    fn comparison(&mut self) -> &'static str {
        self.pick(&["==", "==", "!=", "!=", "<", "<=", ">", ">="])
    }

    fn constant(&mut self) -> String {
        self.rng.u8(..5).to_string()
    }

    fn int(&mut self, depth: u32) -> String {
        let below = depth.saturating_sub(1);
        match if depth == 0 { 0 } else { self.rng.u8(..16) } {
            0..3 => self.pick(&self.ints.clone()),
            3 => self.constant(),
            4 | 5 => {
                format!("({} {} {})", self.int(below), self.pick(&["+", "-"]), self.int(below))
            }
            6 => format!("({} {} {})", self.int(below), self.pick(&["*", "/", "%"]), self.int(0)),
            7 => format!("({} * {} + {})", self.rng.i8(-2..4), self.int(below), self.constant()),
            8 => format!("{}({})", self.pick(&["abs", "-"]), self.int(below)),
            9 => format!(
                "(if {} then {} else {})",
                self.truth(below),
                self.int(below),
                self.int(below)
            ),
            10 => format!("[{}][{}]", self.several(4, |w| w.int(below)), self.int(0)),
            11 => format!("count({})", self.truths(below)),
            12 => format!("gap({}, {})", self.int(below), self.int(below)),
            14 if self.rng.bool() => format!("sort([{}])[1]", self.several(4, |w| w.int(below))),
            14 if self.rng.bool() => format!("len(unique({}))", self.list(below)),
            13 if self.array => format!("x[{}]", self.int(0)),
            _ => format!(
                "{}({})",
                self.pick(&["sum", "sum", "min", "max", "product", "len"]),
                self.list(below)
            ),
        }
    }

    /// A list of integers, which may be guarded.
    fn list(&mut self, depth: u32) -> String {
        match (self.rng.u8(..6), self.array) {
            (0, true) => "values(x)".into(),
            (1, true) => {
                format!("[x[i] {} for i in x]", self.pick(&["+ i", "% 2", "* y", "- x[0]"]))
            }
            (2, true) => {
                format!("[x[i] for i in x where x[i] {} {}]", self.comparison(), self.int(0))
            }
            (3, _) if self.flags => {
                format!("[i % 3 {} for i in f where f[i]]", self.pick(&["", "+ y"]))
            }
            (4, _) => {
                let members = self.several(3, |w| w.int(depth));
                format!("[v for v in [{members}] where v {} {}]", self.comparison(), self.int(0))
            }
            _ => format!("[{}]", self.several(4, |w| w.int(depth))),
        }
    }

    /// The arguments of `count`, `all` or `any`.
    fn truths(&mut self, depth: u32) -> String {
        match self.rng.u8(..4) {
            0 if self.flags => {
                self.pick(&["f", "not f[i] for i in f", "f[i] == f[0] for i in f"]).into()
            }
            0 | 1 => {
                format!("v {} {} for v in {}", self.comparison(), self.constant(), self.list(depth))
            }
            _ => self.several(5, |w| w.truth(depth)),
        }
    }

    fn truth(&mut self, depth: u32) -> String {
        let below = depth.saturating_sub(1);
        let inside = self.pick(&["in", "in", "not in"]);
        let truth = match self.rng.u8(if depth == 0 { 0..3 } else { 0..20 }) {
            0 | 1 if !self.truths.is_empty() => return self.pick(&self.truths.clone()),
            0..3 => format!("{} {} {}", self.int(0), self.comparison(), self.constant()),
            3..6 => format!("{} {} {}", self.int(depth), self.comparison(), self.int(below)),
            6 => format!("{} {} {}", self.int(depth), self.comparison(), self.constant()),
            7 | 8 => {
                let operator = self.pick(&["and", "or", "or", "implies", "==", "!="]);
                format!("{} {operator} {}", self.truth(below), self.truth(below))
            }
            9 => format!("not {}", self.truth(depth)),
            10 => format!("{}({})", self.pick(&["all", "any", "any"]), self.truths(below)),
            11 => format!("all_different({})", self.list(below)),
            12 => format!(
                "{} {inside} {}",
                self.int(depth),
                self.pick(&["1..2", "[0, 2, 3]", "[4]", "2..9"])
            ),
            13 => format!("{} {inside} {}", self.int(0), self.list(below)),
            14 => {
                let row = |w: &mut Self| {
                    format!("({}, {}, {})", w.rng.u8(..3), w.rng.u8(..3), w.rng.u8(..2))
                };
                let rows = self.several(20, row);
                format!("({}, {}, {}) {inside} [{rows}]", self.int(0), self.int(below), self.int(0))
            }
            15 => {
                let [a, b, c, d] = [below, 0, 0, below].map(|depth| self.int(depth));
                format!("({a}, {b}) {} ({c}, {d})", self.comparison())
            }
            16 => format!(
                "if {} then {} else {}",
                self.truth(below),
                self.truth(below),
                self.truth(below)
            ),
            17 => self.connected(),
            18 if !self.others.is_empty() => {
                let (unknown, values) = self.pick(&self.others.clone());
                format!("{unknown} {} {}", self.pick(&["==", "!="]), self.pick(&values))
            }
            18 if self.array => format!("sum(x) {} {}", self.comparison(), self.rng.u8(2..8)),
            _ => {
                format!("count({}) {} {}", self.truths(below), self.comparison(), self.rng.u8(1..3))
            }
        };
        format!("({truth})")
    }

    fn connected(&mut self) -> String {
        let present: Vec<_> = (0..4).map(|_| self.truth(0)).collect();
        let edge = |w: &mut Self| {
            let there = if w.rng.bool() { "true".into() } else { w.truth(0) };
            format!("({}, {}, {there})", w.rng.u8(..4), w.rng.u8(..4))
        };
        format!(
            "connected([n for (n, there) in entries([{}]) where there], \
             [(a, z) for (a, z, there) in [{}] where there])",
            present.join(", "),
            self.several(6, edge),
        )
    }
}
