//! Tree-sitter's part: how the pieces of a phrase nest. Each distinct phrase is parsed once.

use std::cell::RefCell;
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::rendering::{Rule, render};

/// A tree, as the steps of a stack machine that builds it from the pieces in order.
pub(super) struct Shape {
    pub steps: Vec<Step>,
    pub height: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    /// Pushes the next piece.
    Take,
    /// Joins this many from the top into one.
    Join(u32),
}

/// Tree-sitter's first `ERROR` or `MISSING` node.
pub(super) struct Misshapen {
    /// The index of the piece at which it starts.
    pub piece: usize,
    pub missing: Option<String>,
}

/// By the rules of their pieces.
#[derive(Default)]
pub(super) struct Shapes(RwLock<FxHashMap<Box<[u8]>, Arc<Shape>>>);

thread_local! {
    static TREE_SITTER: RefCell<tree_sitter::Parser> = {
        let mut parser = tree_sitter::Parser::new();
        let language = tree_sitter_hlsl::LANGUAGE_HLSL.into();
        parser.set_language(&language).expect("tree-sitter supports the grammar's version");
        RefCell::new(parser)
    };
}

impl Shapes {
    pub fn get(&self, rules: &[u8]) -> Result<Arc<Shape>, Misshapen> {
        if let Some(shape) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(rules) {
            return Ok(shape.clone());
        }
        let (text, ends) = render(rules);
        let tree = TREE_SITTER.with_borrow_mut(|parser| parser.parse(&text, None));
        let tree = tree.expect("nothing cancels a parse");
        if let Some(node) = first_error(tree.root_node()) {
            let piece = ends.partition_point(|&end| end <= node.start_byte());
            let missing = node.is_missing().then(|| node.kind().to_owned());
            return Err(Misshapen { piece, missing });
        }
        let block = tree.root_node().child(0).filter(|block| block.named_child_count() == 1);
        let phrase = block.and_then(|block| block.named_child(0));
        let phrase = phrase.ok_or(Misshapen { piece: rules.len() - 1, missing: None })?;
        let shape = Arc::new(Shape::of(phrase, rules, &ends));
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(rules.into(), shape.clone());
        Ok(shape)
    }

    /// Keeps a watcher's memory flat, however many phrases it has seen.
    pub fn bound(&self) {
        const KEPT: usize = 20_000;
        let mut shapes = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if shapes.len() > KEPT {
            shapes.clear();
        }
    }
}

fn first_error(mut node: Node<'_>) -> Option<Node<'_>> {
    if !node.has_error() {
        return None;
    }
    while !node.is_error()
        && let Some(child) = node.children(&mut node.walk()).find(|child| child.has_error())
    {
        node = child;
    }
    Some(node)
}

impl Shape {
    /// A node within one piece stands for that piece; any other joins its children.
    fn of(phrase: Node<'_>, rules: &[u8], ends: &[usize]) -> Self {
        #[derive(Default)]
        struct Open {
            first_piece: usize,
            children: u32,
            height: usize,
        }
        let mut steps = Vec::with_capacity(2 * ends.len());
        let mut parents = Vec::new();
        let mut open = Open::default();
        let (mut taken, mut taken_end) = (0, 0);
        let mut cursor = phrase.walk();
        loop {
            let end = cursor.node().end_byte();
            if end > taken_end {
                if end > ends[taken] && cursor.goto_first_child() {
                    parents.push(open);
                    open = Open { first_piece: taken, ..Open::default() };
                    continue;
                }
                steps.push(Step::Take);
                open.children += 1;
                (taken, taken_end) = (taken + 1, ends[taken]);
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = parents.pop() else {
                    return Self { steps, height: open.height };
                };
                cursor.goto_parent();
                let closed = std::mem::replace(&mut open, parent);
                let joins = closed.children > 1;
                if joins {
                    steps.push(Step::Join(closed.children));
                }
                // An `else` makes no node of its own.
                let rises = joins && rules[closed.first_piece] != Rule::Else as u8;
                open.height = open.height.max(closed.height + usize::from(rises));
                open.children += closed.children.min(1);
            }
        }
    }
}
