//! Selectors of labels, in each of the forms that Kubernetes has.

use helmloupe_text::data::Node;

/// One condition on one label.
#[derive(Clone, Copy, Debug)]
pub struct Requirement<'a> {
    pub key: &'a Node,
    /// `In`, `NotIn`, `Exists`, `DoesNotExist`, `Gt` or `Lt`.
    operator: &'a str,
    pub values: &'a [Node],
}

impl<'a> Requirement<'a> {
    pub fn name(&self) -> &'a str {
        self.key.as_str().unwrap_or_default()
    }

    /// Whether it asks for the label to have one of its values.
    pub fn is_equality(&self) -> bool {
        self.operator == "In"
    }

    /// What `labels` has under its key.
    pub fn found_in<'b>(&self, labels: Option<&'b Node>) -> Option<&'b Node> {
        labels?.get(self.name())
    }

    /// An operator that Kubernetes does not have holds always.
    pub fn holds(&self, labels: Option<&Node>) -> bool {
        let found = self.found_in(labels);
        let is_listed =
            found.is_some_and(|found| self.values.iter().any(|it| it.text() == found.text()));
        let number = |node: Option<&Node>| node?.as_str()?.parse::<i64>().ok();
        let numbers = || number(found).zip(number(self.values.first()));
        match self.operator {
            "In" => is_listed,
            "NotIn" => !is_listed,
            "Exists" => found.is_some(),
            "DoesNotExist" => found.is_none(),
            "Gt" => numbers().is_some_and(|(label, bound)| label > bound),
            "Lt" => numbers().is_some_and(|(label, bound)| label < bound),
            _ => true,
        }
    }
}

/// Requirements that must all hold. Without any it matches everything.
#[derive(Clone, Debug)]
pub struct Selector<'a>(pub Vec<Requirement<'a>>);

impl<'a> Selector<'a> {
    /// From a map of labels, or one with `matchLabels` and `matchExpressions`.
    pub fn of(node: &'a Node) -> Self {
        let labels = node.get("matchLabels").unwrap_or(node).effective_entries().into_iter();
        let labels = labels.filter(|entry| {
            entry.value.as_scalar().is_some()
                && entry.name() != "matchLabels"
                && entry.name() != "matchExpressions"
        });
        let equalities = labels.map(|entry| Requirement {
            key: &entry.key,
            operator: "In",
            values: std::slice::from_ref(&entry.value),
        });
        let expressions = node.get("matchExpressions").map_or(&[][..], Node::items);
        let expressions = expressions.iter().filter_map(|expression| {
            Some(Requirement {
                key: expression.get("key")?,
                operator: expression.get("operator")?.as_str()?,
                values: expression.get("values").map_or(&[], Node::items),
            })
        });
        Self(equalities.chain(expressions).collect())
    }

    pub fn matches(&self, labels: Option<&Node>) -> bool {
        self.0.iter().all(|requirement| requirement.holds(labels))
    }

    /// The requirements that `labels` does not meet.
    pub fn unmet(&self, labels: Option<&Node>) -> Vec<Requirement<'a>> {
        self.0.iter().filter(|requirement| !requirement.holds(labels)).copied().collect()
    }
}
