//! Between the latest format and the live types. When a later format comes, these move to it.

use super::{Collection, Command, File, GraphKey, Layout, Log, Pane, Pinned, Slot, Version, Work};
use crate::analysis;
use crate::storage::{self as live, FileId, PinnedElement, SlotId};

impl<'a> From<&'a live::Work> for Work<'a> {
    fn from(work: &'a live::Work) -> Self {
        let live::Settings { calls, query, searched, graphs, pinned, listed } = work.settings.clone();
        let test = |test: &'a live::LoggedTest| ((&test.brought).into(), test.edited.as_ref().map(Into::into));
        Work {
            files: work.files.iter().map(Into::into).collect(),
            suite: work.suite.iter().map(Into::into).collect(),
            log: work.log.as_ref().map(|log| Log {
                text: log.text.as_str().into(),
                chosen: log.chosen as u32,
                tests: log.tests.iter().map(test).collect(),
                has_whole_output: log.has_whole_output,
            }),
            slots: calls.slots.into_iter().map(Into::into).collect(),
            call_count: calls.count as u32,
            chosen_slot: calls.chosen.raw(),
            query,
            searched: searched.into(),
            graph: graphs.graph.map(Into::into),
            beside: graphs.beside.map(Into::into),
            folded: graphs.folded,
            around: graphs.around,
            pinned: pinned.map(Into::into),
            layout: (work.layout.clone()).map(|it| Layout {
                current: it.current,
                results: it.results,
                alone: it.alone,
                scrolled: it.scrolled,
            }),
            last_edit: work.last_edit.map(|(file, line)| (file.raw(), line)),
            is_verbatim: graphs.is_verbatim,
            collection: work.collection.as_ref().map(|it| Collection {
                files: it.files.iter().map(|file| file.as_ref().into()).collect(),
                edited: it.edited.iter().map(Into::into).collect(),
                item: listed.item as u32,
                function: listed.function as u32,
                base: listed.base.map(|step| step as u32),
                accepted: listed.accepted.iter().map(|&cause| cause as u32).collect(),
            }),
        }
    }
}

impl From<Work<'_>> for live::Work {
    fn from(work: Work) -> Self {
        let test = |(brought, edited): (File, Option<File>)| live::LoggedTest {
            brought: brought.into(),
            edited: edited.map(Into::into),
        };
        let calls = live::Calls {
            slots: work.slots.into_iter().map(Into::into).collect(),
            count: work.call_count as usize,
            chosen: SlotId::from_raw(work.chosen_slot),
        };
        let (graph, beside) = (work.graph.map(Into::into), work.beside.map(Into::into));
        let listed = work.collection.as_ref().map(|it| live::ListChoice {
            item: it.item as usize,
            function: it.function as usize,
            base: it.base.map(|step| step as usize),
            accepted: it.accepted.iter().map(|&cause| cause as usize).collect(),
        });
        live::Work {
            collection: work.collection.map(|it| live::Collection {
                files: it.files.into_iter().map(|file| analysis::File::from(file).into()).collect(),
                edited: it.edited.into_iter().map(Into::into).collect(),
            }),
            files: work.files.into_iter().map(Into::into).collect(),
            suite: work.suite.into_iter().map(Into::into).collect(),
            log: work.log.map(|log| live::Log {
                text: log.text.into_owned(),
                chosen: log.chosen as usize,
                tests: log.tests.into_iter().map(test).collect(),
                has_whole_output: log.has_whole_output,
            }),
            settings: live::Settings {
                calls,
                query: work.query,
                searched: work.searched.into(),
                graphs: live::GraphChoice {
                    graph,
                    beside,
                    folded: work.folded,
                    around: work.around,
                    is_verbatim: work.is_verbatim,
                },
                pinned: work.pinned.map(Into::into),
                listed: listed.unwrap_or_default(),
            },
            layout: (work.layout).map(|Layout { current, results, alone, scrolled }| live::Layout {
                current,
                results,
                alone,
                scrolled,
            }),
            last_edit: work.last_edit.map(|(file, line)| (FileId::from_raw(file), line)),
        }
    }
}

impl<'a> From<&'a analysis::File> for File<'a> {
    fn from(file: &'a analysis::File) -> Self {
        let bytes = file.bytes.as_deref().map(Into::into);
        File { name: file.name.clone(), text: file.text.as_str().into(), bytes, is_excerpt: file.is_excerpt }
    }
}

impl From<File<'_>> for analysis::File {
    fn from(File { name, text, bytes, is_excerpt }: File) -> Self {
        analysis::File { name, text: text.into_owned(), bytes: bytes.map(Into::into), is_excerpt }
    }
}

impl From<live::Slot> for Slot {
    fn from(live::Slot { output, flags, command, made_by, is_guess, ignores_suite }: live::Slot) -> Self {
        let command = command.map(|it| Command { producer: it.producer, flags: it.flags });
        let made_by = made_by.map(|it| it.producer + &it.code.map(|code| format!("\0{code:x}")).unwrap_or_default());
        Slot { output: output.raw(), flags, command, made_by, is_guess, ignores_suite }
    }
}

impl From<Slot> for live::Slot {
    fn from(Slot { output, flags, command, made_by, is_guess, ignores_suite }: Slot) -> Self {
        let command = command.map(|it| live::Command { producer: it.producer, flags: it.flags });
        let made_by = made_by.map(|text| {
            let parts =
                text.rsplit_once('\0').and_then(|(head, code)| Some((head, u64::from_str_radix(code, 16).ok()?)));
            live::Making { producer: parts.map_or(&*text, |it| it.0).to_owned(), code: parts.map(|it| it.1) }
        });
        live::Slot { output: FileId::from_raw(output), flags, command, made_by, is_guess, ignores_suite }
    }
}

impl From<live::Pinned> for Pinned {
    fn from(pinned: live::Pinned) -> Self {
        match pinned {
            live::Pinned::Spelled(spelled) => Pinned::Spelled(spelled),
            live::Pinned::Text(pane, offset) => Pinned::Text(pane.into(), offset),
            live::Pinned::Element(graph, element) => match element {
                PinnedElement::Block(block) => Pinned::Block(graph.into(), block),
                PinnedElement::Edge(edge) => Pinned::Edge(graph.into(), edge),
                PinnedElement::Instruction { block, row } => Pinned::Instruction(graph.into(), block, row),
                PinnedElement::Incoming { block, phi, operand } => Pinned::Incoming(graph.into(), block, phi, operand),
            },
        }
    }
}

impl From<Pinned> for live::Pinned {
    fn from(pinned: Pinned) -> Self {
        let (graph, element) = match pinned {
            Pinned::Spelled(spelled) => return live::Pinned::Spelled(spelled),
            Pinned::Text(pane, offset) => return live::Pinned::Text(pane.into(), offset),
            Pinned::Block(graph, block) => (graph, PinnedElement::Block(block)),
            Pinned::Edge(graph, edge) => (graph, PinnedElement::Edge(edge)),
            Pinned::Instruction(graph, block, row) => (graph, PinnedElement::Instruction { block, row }),
            Pinned::Incoming(graph, block, phi, operand) => (graph, PinnedElement::Incoming { block, phi, operand }),
        };
        live::Pinned::Element(graph.into(), element)
    }
}

impl From<Pane> for analysis::Pane {
    fn from(pane: Pane) -> Self {
        if matches!(pane, Pane::Test) { Self::Test } else { Self::Output }
    }
}

impl From<analysis::Pane> for Pane {
    fn from(pane: analysis::Pane) -> Self {
        if matches!(pane, analysis::Pane::Test) { Self::Test } else { Self::Output }
    }
}

impl From<Version> for analysis::Version {
    fn from(version: Version) -> Self {
        match version {
            Version::Input => Self::Input,
            Version::Expected(prefix) => Self::Expected(prefix),
            Version::Actual => Self::Actual,
            Version::Revised(prefix) => Self::Revised(prefix),
        }
    }
}

impl From<analysis::Version> for Version {
    fn from(version: analysis::Version) -> Self {
        match version {
            analysis::Version::Input => Self::Input,
            analysis::Version::Expected(prefix) => Self::Expected(prefix),
            analysis::Version::Revised(prefix) => Self::Revised(prefix),
            analysis::Version::Actual => Self::Actual,
        }
    }
}

impl From<GraphKey> for analysis::GraphKey {
    fn from(key: GraphKey) -> Self {
        Self { name: key.name, occurrence: key.occurrence, region: key.region, version: key.version.into() }
    }
}

impl From<analysis::GraphKey> for GraphKey {
    fn from(key: analysis::GraphKey) -> Self {
        Self { name: key.name, occurrence: key.occurrence, region: key.region, version: key.version.into() }
    }
}
