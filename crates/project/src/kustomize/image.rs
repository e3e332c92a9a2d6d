//! One entry of `images`.

use super::fields::Field;
use super::object::Object;
use super::settings::Settings;
use super::target::Pattern;
use super::tree::{changed_children, string, with};
use crate::problem::Problem;
use helmloupe_text::data::Node;
use helmloupe_text::{Text, text};

#[derive(Clone, Debug)]
pub struct Image {
    name: Pattern,
    new_name: Option<Text>,
    tag: Option<Text>,
    tag_suffix: Option<Text>,
    digest: Option<Text>,
}

impl Image {
    pub fn read(node: &Node) -> Result<Self, Problem> {
        let entry = Settings::of(node, "name newName newTag tagSuffix digest")?;
        let text = |key| entry.scalar(key).map(|it| it.text().clone());
        Ok(Self {
            name: Pattern::read(Some(entry.needed("name")?))?,
            new_name: text("newName"),
            tag: text("newTag"),
            tag_suffix: text("tagSuffix"),
            digest: text("digest"),
        })
    }

    /// In every list of containers, however deep, and then in `fields`.
    pub fn apply(&self, object: &mut Object, fields: &[&Field]) -> Result<(), Problem> {
        if object.id().kind.name == "CustomResourceDefinition" {
            return Ok(());
        }
        if let Some(node) = self.in_containers(None, object.node())? {
            object.set(node);
        }
        fields.iter().try_for_each(|field| field.change(object, &mut |it| Ok(self.replaced(it))))
    }

    fn in_containers(&self, key: Option<&Node>, node: &Node) -> Result<Option<Node>, Problem> {
        if node.is_list()
            && matches!(key.and_then(Node::as_str), Some("containers" | "initContainers"))
        {
            let changed = |it: &Node| Some(with(it, "image", self.replaced(it.get("image")?)?));
            return changed_children(node, |_, container| Ok(changed(container)));
        }
        changed_children(node, |key, child| self.in_containers(key, child))
    }

    fn replaced(&self, image: &Node) -> Option<Node> {
        let (old, written) = (image.text(), image.as_str()?);
        let tagged = written.split_once('@').map_or(written, |(tagged, _)| tagged);
        let name = match tagged.rsplit_once(':') {
            Some((name, tag)) if !tag.contains('/') => name,
            _ => tagged,
        };
        // The pattern knows which characters a tag has, and `$` is not among them.
        let is_tag = |it: char| it.is_ascii_alphanumeric() || "_.{}-:@+".contains(it);
        let fits =
            |end: usize| self.name.matches(&written[..end]) && written[end..].chars().all(is_tag);
        [name.len(), tagged.len(), written.len()].into_iter().find(|end| fits(*end))?;
        let old_tag = old.slice(name.len() + 1..tagged.len());
        let (tag, digest) = match (&self.tag, &self.digest, &self.tag_suffix) {
            (None, None, None) => (old_tag, old.slice(tagged.len() + 1..old.len())),
            (None, None, Some(suffix)) => (text![old_tag, suffix], Text::EMPTY),
            (tag, digest, _) => {
                (tag.clone().unwrap_or_default(), digest.clone().unwrap_or_default())
            }
        };
        let after = |mark, part: Text| if part.is_empty() { part } else { text![mark, part] };
        let name = self.new_name.clone().unwrap_or_else(|| old.slice(0..name.len()));
        Some(string(text![name, after(":", tag), after("@", digest)]))
    }
}
