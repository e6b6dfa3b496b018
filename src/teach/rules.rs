//! What each rule of the compiler does, and why that is right.

use crate::lower::Rule;

/// A rule's name, and one sentence about it.
pub fn describe(rule: Rule) -> (&'static str, &'static str) {
    match rule {
        Rule::Variable => (
            "variable",
            "A variable is a primary item with an option for each value, so a cover gives it \
             exactly one value.",
        ),
        Rule::ColouredVariable => (
            "coloured variable",
            "A variable is a secondary item whose colour is its value, so all the chosen options \
             that mention it must agree.",
        ),
        Rule::Board => (
            "board",
            "Each cell is an item that no two chosen options may share, so tiles never overlap.",
        ),
        Rule::Placements => (
            "placements",
            "A tile is a primary item, with an option for each way that it can lie, so a cover \
             places it as often as it asks.",
        ),
        Rule::Area => (
            "area",
            "The tiles cannot have the area that the board needs, so an item with no option ends \
             the search at once.",
        ),
        Rule::Raw => ("as written", "These are items and options already, and stay as they are."),
        Rule::Witness => (
            "witness",
            "A helper variable must agree with the colour that the raw options give, so a \
             constraint can read that colour without supplying it.",
        ),
        Rule::Domain => (
            "smaller domain",
            "It speaks of one unknown only, so the values that break it get no option.",
        ),
        Rule::AlwaysTrue => {
            ("always true", "It holds for all the values that remain, so it needs nothing.")
        }
        Rule::Contradiction => {
            ("contradiction", "It can never hold, so it is a primary item that no option covers.")
        }
        Rule::Repeat => ("repeat", "An earlier constraint says the same, so it needs nothing."),
        Rule::AllDifferent => (
            "all different",
            "Each value is an item in the options that take it, so no two can take the same; it \
             is primary if every value must be taken.",
        ),
        Rule::Equal => (
            "equal colours",
            "Both sides colour one secondary item with their value, and an item has only one \
             colour, so they are equal.",
        ),
        Rule::Count => (
            "multiplicity",
            "Every option that counts covers one item, so the bounds of that item are the bounds \
             of the count.",
        ),
        Rule::Decides => (
            "deciding value",
            "A value that decides other variables colours them, so only their options that agree \
             can be chosen with it.",
        ),
        Rule::Conflicts => (
            "conflict colours",
            "A value colours an item 1 and the values that it excludes colour that item 0, so \
             they are never chosen together.",
        ),
        Rule::DistinctSum => (
            "sum of different values",
            "One option picks a set of values with the right sum and covers the items of the \
             others, so the variables must take just that set.",
        ),
        Rule::Table => (
            "table",
            "The constraint is a primary item with an option for each allowed tuple, which \
             colours its variables, so a cover picks one tuple that agrees with all the rest.",
        ),
        Rule::Layers => (
            "decision diagram",
            "Each layer of a diagram of the allowed tuples is a primary item, and its edges are \
             options that pass their state on as a colour, so a cover follows one allowed path.",
        ),
        Rule::Connected => (
            "connected",
            "The engine keeps the graph, and backs up as soon as the nodes present can no longer \
             be joined.",
        ),
        Rule::Costs => (
            "costs",
            "Each option carries its share of the objective, so the cheapest cover is the best \
             solution.",
        ),
    }
}
