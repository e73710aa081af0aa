use foldhash::HashMap;

use super::ChromosomeId;

/// Gives each chromosome name an id, in order of first appearance.
#[derive(Debug, Default)]
pub struct ChromosomeNames {
    names: Vec<String>,
    ids: HashMap<Box<[u8]>, ChromosomeId>,
}

impl ChromosomeNames {
    /// The id of `name`, new if the name is.
    pub fn id(&mut self, name: &[u8]) -> ChromosomeId {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        let id = ChromosomeId(self.names.len() as u32);
        self.names.push(String::from_utf8_lossy(name).into_owned());
        self.ids.insert(name.into(), id);
        id
    }

    /// The names, in the order of their ids.
    pub fn into_names(self) -> Vec<String> {
        self.names
    }
}

impl From<&[String]> for ChromosomeNames {
    fn from(names: &[String]) -> Self {
        let ids = (0..).zip(names).map(|(id, name)| (name.as_bytes().into(), ChromosomeId(id))).collect();
        Self { names: names.to_vec(), ids }
    }
}
