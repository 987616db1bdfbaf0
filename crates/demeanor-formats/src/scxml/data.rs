//! SCXML's data model, which becomes typed parameters.

use std::collections::HashMap;

use demeanor::{ChartDef, Diagnostic, Type, Value, def::VariableDef};
use roxmltree::Node;

use super::{
    Reader, elements,
    expression::{self, Token, tokens},
    name,
};

impl Reader<'_> {
    pub(super) fn data(&mut self, root: Node, def: &mut ChartDef) {
        for (attribute, known) in
            [("datamodel", &["ecmascript", "null"][..]), ("binding", &["early"])]
        {
            if let Some(value) =
                self.attribute(root, attribute).filter(|value| !known.contains(&value.as_str()))
            {
                let problem = Diagnostic::new(format!("{value} `{attribute}` is not supported"))
                    .at(value.place());
                self.problems.push(problem.help(format!("use `{attribute}=\"{}\"`", known[0])));
            }
        }
        let types = infer_types(root);
        let mut computed = Vec::new();
        for (element, node) in
            root.descendants().filter(|&node| name(node) == Some("datamodel")).flat_map(elements)
        {
            if element != "data" {
                self.refuse_element(node);
                continue;
            }
            self.allow(node, &["id", "expr"]);
            if node.children().any(|child| {
                child.is_element()
                    || child.is_text() && child.text().is_some_and(|text| !text.trim().is_empty())
            }) {
                self.refuse(
                    node,
                    "content inside `<data>` is not supported",
                    "give the value in `expr`",
                );
            }
            let mut param = VariableDef::default();
            param.name = self.required(node, "id");
            param.ty =
                Some(types.get(param.name.as_str()).unwrap_or(&Type::Int).to_string().into());
            match self.attribute(node, "expr") {
                Some(value)
                    if value.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
                        && value.parse::<Value>().is_ok()
                        || value.parse::<bool>().is_ok() =>
                {
                    param.default = Some(value);
                }
                Some(value) => computed.push(self.assignment(&param.name, &value)),
                None => {}
            }
            def.params.push(param);
        }
        if !computed.is_empty() {
            def.root.enter.get_or_insert_default().splice(..0, computed);
        }
    }
}

/// A variable is an int unless something that is assigned to it is a bool or may be a fraction.
fn infer_types<'a>(root: Node<'a, '_>) -> HashMap<&'a str, Type> {
    let mut found: Vec<(&str, Type)> = Vec::new();
    let mut flows_into: HashMap<&str, Vec<&str>> = HashMap::new();
    for node in root.descendants() {
        let target = match name(node) {
            Some("data") => node.attribute("id"),
            Some("assign") => node.attribute("location"),
            _ => None,
        };
        let (Some(target), Some(value)) = (target.map(str::trim), node.attribute("expr")) else {
            continue;
        };
        let tokens: Vec<Token> =
            tokens(value).into_iter().filter(|token| *token != Token::Space).collect();
        match own_type(&tokens) {
            Some(ty) => found.push((target, ty)),
            None => tokens.iter().for_each(|token| {
                if let Token::Word(source) = token {
                    flows_into.entry(source).or_default().push(target);
                }
            }),
        }
    }
    let mut types = HashMap::new();
    while let Some((variable, ty)) = found.pop() {
        types.entry(variable).or_insert(ty);
        found.extend(flows_into.remove(variable).into_iter().flatten().map(|target| (target, ty)));
    }
    types
}

/// The type that an expression has whatever its variables are.
fn own_type(tokens: &[Token]) -> Option<Type> {
    let is_whole = |number: &str| matches!(expression::number(number).parse(), Ok(Value::Int(_)));
    let makes_bool = |token: &Token| match token {
        Token::Symbol(symbol) => symbol.contains(['<', '>', '=', '!', '&', '|']),
        Token::Word(word) => ["true", "false", "In"].contains(word),
        _ => false,
    };
    let makes_fraction = |(at, token): (usize, &Token)| match (token, &tokens[at + 1..]) {
        (Token::Number(number), _) => !is_whole(number),
        (
            Token::Word("Math.pow"),
            [_, _, Token::Symbol(","), Token::Number(_), Token::Symbol(")"), ..],
        ) => false,
        (token, _) => matches!(token, Token::Symbol("/") | Token::Word("Math.pow")),
    };
    if tokens.iter().any(makes_bool) {
        Some(Type::Bool)
    } else {
        tokens.iter().enumerate().any(makes_fraction).then_some(Type::Float)
    }
}
