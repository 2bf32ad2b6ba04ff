"""Writes an edited model by reusing the text of everything that was not edited."""

from collections.abc import Set

from cpeditor.formats.native.entries import Entry, Pairs, Value, entries_of, is_bare
from cpeditor.formats.native.layout import FlowPart, FlowSpacing, Layout, reindent
from cpeditor.formats.native.matching import Slot, match_entries, match_items
from cpeditor.formats.native.source import Source
from cpeditor.formats.native.spelling import flow_entry
from cpeditor.formats.native.syntax import Node
from cpeditor.formats.native.tidy import Tidy, inline, needs_block, spell_key
from cpeditor.model.elements import Choice, Element, Model, Parameter


class Splicer(Tidy):
    """The elements in `afresh` do not reuse their own text; `stale` adds those that hold them."""

    def __init__(self, source: Source, afresh: Set[int], stale: Set[int]) -> None:
        self._layout = Layout(source)
        super().__init__(self._layout.style)
        self._text, self._origins, self._old = self._layout.text, source.origins, source.model
        self._afresh, self._stale = afresh, stale

    def document(self, model: Model) -> str:
        root, text = self._origins[self._old.id].node, self._text
        if self._is_afresh(model):
            comments = self._layout.comments(root, 0, len(text))
            return self._rescued(comments, self.block_mapping(model, 0), 0)
        if root.flow:
            return (
                text[: root.start] + self._inline(model, self._old, root, False) + text[root.end :]
            )
        return self._edited_mapping(model, self._old, root, 0, len(text), "")

    def _is_afresh(self, value: Value) -> bool:
        return isinstance(value, Element) and value.id in self._afresh

    def _is_untouched(self, new: Value, old: "Value | None") -> bool:
        if isinstance(new, tuple) and isinstance(old, tuple):
            return len(new) == len(old) and all(map(self._is_untouched, new, old))
        if isinstance(new, Element) and isinstance(old, Element) and new.id in self._stale:
            return False
        return new is old or new == old

    def _can_edit(self, new: Value, node: Node) -> bool:
        """Whether `new` can be written by changing the members of the collection `node`."""
        if not (node.is_block or self._layout.is_bracketed(node)) or node.tag:
            return False
        if isinstance(new, tuple):
            return node.shape == "list" and bool(new)
        if isinstance(new, Element | Pairs) and not self._is_afresh(new):
            return node.shape == "mapping" and bool(entries_of(new))
        return False

    def _rescued(self, comments: list[str], lines: str, column: int) -> str:
        """Put above the lines any of the comments that they lack."""
        lost = [comment for comment in comments if comment not in lines]
        return "".join(self.line(column, comment) for comment in lost) + lines

    def _comments_of(self, slot: Slot) -> list[str]:
        node = slot.collection.children[slot.index]
        if slot.collection.is_block and slot.key:
            chunk = self._layout.item(slot.key, slot.collection, slot.index)
            return self._layout.comments(
                node, chunk.start - chunk.column - len(chunk.comments), chunk.end
            )
        part = self._layout.flow_part(slot.collection, slot.index, "", home=False)
        above = [line.strip() for line in (part.before or "").splitlines()]
        within = self._layout.comments(node, node.start, node.end)
        return [comment for comment in (*above, *within, part.comment.strip()) if comment]

    def _brings_lines(self, items: tuple[Value, ...], home: Node | None = None) -> bool:
        """Whether items from other lists have comments or a layout that brackets would lose."""
        for _, slot in match_items(items, None, None, None, self._origins):
            if slot and slot.collection is not home:
                node = slot.collection.children[slot.index]
                if node.is_block or self._comments_of(slot):
                    return True
        return False

    def fits_inline(self, value: Value, column: int) -> bool:
        if isinstance(value, tuple) and self._brings_lines(value):
            return False
        return super().fits_inline(value, column)

    # Block style.

    def block_mapping(self, value: Element | Pairs, column: int) -> str:
        if self._is_afresh(value):
            return super().block_mapping(value, column)
        return self._block_entries(value, None, None, column)

    def _edited_mapping(
        self,
        new: Element | Pairs,
        old: "Value | None",
        node: Node,
        start: int,
        end: int,
        indent: str,
    ) -> str:
        """The text from `start` to `end`, in which the block mapping `node` now holds `new`."""
        last = self._layout.entry(node, len(node.children) // 2 - 1)
        entries = self._block_entries(new, old, node, last.column) or self.line(last.column, "{}")
        prefix = indent + self._text[start : node.children[0].start]
        return self.attach(prefix, entries) + self._text[last.end : end]

    def _block_entries(
        self, new: Element | Pairs, old: "Value | None", node: Node | None, column: int
    ) -> str:
        output = []
        steps = match_entries(new, old, node, self._origins)
        for step in steps:
            slot = step.slot
            if slot is None or not slot.collection.is_block:
                assert step.entry
                output.append(self.block_entry(step.entry, column))
                continue
            chunk = self._layout.entry(slot.collection, slot.index)
            if not step.dropped:
                lines = chunk.blank_lines + chunk.comments + self._edited_entry(step.entry, slot)
                output.append(reindent(lines, column - chunk.column))
            elif chunk.comments and not any(
                s.slot and s.slot.collection is not node for s in steps
            ):
                output.append(chunk.blank_lines + chunk.comments)
        lines = "".join(output)
        if isinstance(new, Parameter) and new.is_short:
            # Its category may have been an item of a list, with comments of its own.
            for _, slot in match_items(new.categories, None, None, None, self._origins):
                if slot and slot.key and slot.collection.is_block:
                    above = self._layout.item(slot.key, slot.collection, slot.index).comments
                    comments = [line.strip() for line in above.splitlines() if line.strip()]
                    lines = self._rescued(comments, lines, column)
        return lines

    def _edited_entry(self, entry: Entry | None, slot: Slot) -> str:
        chunk, text = self._layout.entry(slot.collection, slot.index), self._text
        key, node = slot.collection.children[2 * slot.index : 2 * slot.index + 2]
        indent = " " * chunk.column
        if entry is None or self._is_untouched(entry.value, slot.old):
            return indent + text[chunk.start : chunk.end]
        new = entry.value
        editable = self._can_edit(new, node)
        if editable and node.is_block and isinstance(new, tuple):
            last = self._layout.item(key, node, len(node.children) - 1)
            head = indent + text[chunk.start : self._layout.line_end(key.end)]
            items = self._block_items(new, slot.old, key, node, last.column)
            return head + items + text[last.end : chunk.end]
        if editable and node.is_block and isinstance(new, Element | Pairs):
            return self._edited_mapping(new, slot.old, node, chunk.start, chunk.end, indent)
        if editable and node.children:
            stays = not isinstance(new, tuple) or not self._brings_lines(new, node)
        else:
            stays = self.fits_inline(new, chunk.column) and not (
                isinstance(new, str) and "\n" in new
            )
        literal = node.style in ("|", ">")
        if stays and not (node.is_block or node.is_empty or literal or self._is_afresh(new)):
            value = self._inline(new, slot.old, node, False)
            return indent + text[chunk.start : node.start] + value + text[node.end : chunk.end]
        comment = self._layout.side_comment(key.end + 1 if node.is_block else node.end)
        lines = self.block_entry(entry, chunk.column, comment, literal)
        if isinstance(new, tuple):  # Comments within a list belong to its items.
            return lines + text[self._layout.line_end(node.end) : chunk.end] * (not node.is_block)
        return self._rescued(self._layout.comments(node, key.end, chunk.end), lines, chunk.column)

    def block_list(self, items: tuple[Value, ...], column: int) -> str:
        return self._block_items(items, None, None, None, column)

    def _block_items(
        self,
        new: tuple[Value, ...],
        old: "Value | None",
        key: Node | None,
        node: Node | None,
        column: int,
    ) -> str:
        siblings = node.children if node else []
        spacing = ["", ""]
        if key and node:
            spacing = [
                self._layout.item(key, node, min(i, len(siblings) - 1)).blank_lines for i in (0, 1)
            ]
        flow = next((item.flow for item in siblings if item.shape == "mapping"), None)
        quote = _quote(siblings)
        output = []
        for position, (item, slot) in enumerate(match_items(new, old, key, node, self._origins)):
            blank_lines = spacing[min(position, 1)]
            if slot is None:
                lines = self.block_item(item, column, flow, quote)
            elif slot.collection.is_block and slot.key:
                chunk = self._layout.item(slot.key, slot.collection, slot.index)
                lines = chunk.comments + self._edited_item(item, slot, flow)
                lines = reindent(lines, column - chunk.column)
                if position and slot.index and slot.collection is node:
                    blank_lines = chunk.blank_lines
            else:
                written = slot.collection.children[slot.index]
                if self._is_afresh(item) or needs_block(item) or self._holds_lines(item):
                    lines = self.block_item(item, column, flow)
                else:
                    lines = self.line(
                        column, self.style.dash + self._inline(item, slot.old, written, False)
                    )
                lines = self._rescued(self._comments_of(slot), lines, column)
            output += [blank_lines, lines]
        return "".join(output)

    def _holds_lines(self, item: Value) -> bool:
        return isinstance(item, Element) and any(
            self._brings_lines(element.children(), None) for element in item.walk()
        )

    def _edited_item(self, new: Value, slot: Slot, flow: bool | None) -> str:
        assert slot.key
        chunk, text = self._layout.item(slot.key, slot.collection, slot.index), self._text
        node, indent = slot.collection.children[slot.index], " " * chunk.column
        if self._is_untouched(new, slot.old):
            return indent + text[chunk.start : chunk.end]
        editable = self._can_edit(new, node)
        if editable and node.is_block and isinstance(new, Element):
            return self._edited_mapping(new, slot.old, node, chunk.start, chunk.end, indent)
        spread = flow is False and isinstance(new, Element) and not (editable or is_bare(new))
        if node.is_block or node.style in ("|", ">") or spread or self._is_afresh(new):
            comments = self._layout.comments(node, chunk.start, chunk.end)
            return self._rescued(
                comments,
                self.block_item(new, chunk.column, False if spread else None),
                chunk.column,
            )
        value = self._inline(new, slot.old, node, False)
        return indent + text[chunk.start : node.start] + value + text[node.end : chunk.end]

    # Flow style.

    def _inline(self, new: Value, old: "Value | None", node: Node | None, flow: bool) -> str:
        """What takes the place of `node`, which held `old`; with no node, a new value."""
        if node and node.is_block:
            node = None
        if node and self._is_untouched(new, old) and not (flow and node.style in ("|", ">")):
            return self._text[node.start : node.end]
        if node and not self._can_edit(new, node):
            if isinstance(new, Choice) and not is_bare(new):
                rest = [
                    self._flow_entry(entry, node.style * (entry.name == "name"))
                    for entry in entries_of(new)
                ]
                return f"{{{', '.join(rest)}}}"
            if not isinstance(new, tuple | Element) or is_bare(new):
                return inline(new, flow, node.style)
            node = None
        if isinstance(new, tuple):
            parts, brackets = self._flow_items(new, old, node), "[]"
        elif isinstance(new, Element | Pairs) and (node or not is_bare(new)):
            parts, brackets = self._flow_entries(new, old, node), "{}"
        else:
            return inline(new, flow)
        if node:
            return self._layout.join_flow(node, parts)
        return brackets[0] + self._layout.join_parts(parts, FlowSpacing()) + brackets[1]

    def _flow_entry(self, entry: Entry, quote: str = "") -> str:
        if isinstance(entry.value, str):
            return flow_entry(spell_key(entry), inline(entry.value, True, quote))
        return flow_entry(spell_key(entry), self._inline(entry.value, None, None, True))

    def _flow_entries(
        self, new: Element | Pairs, old: "Value | None", node: Node | None
    ) -> list[FlowPart]:
        parts = []
        for step in match_entries(new, old, node, self._origins):
            entry, slot = step.entry, step.slot
            if slot is None or slot.collection is not node:
                assert entry
                parts.append(FlowPart(self._flow_entry(entry)))
            elif not step.dropped:
                key, value = slot.collection.children[2 * slot.index : 2 * slot.index + 2]
                if entry is None or self._is_untouched(entry.value, slot.old):
                    text = self._text[key.start : value.end]
                elif value.is_empty:
                    text = self._flow_entry(entry)
                else:
                    text = self._text[key.start : value.start] + self._inline(
                        entry.value, slot.old, value, True
                    )
                parts.append(self._layout.flow_part(slot.collection, slot.index, text, home=True))
        return parts

    def _flow_items(
        self, new: tuple[Value, ...], old: "Value | None", node: Node | None
    ) -> list[FlowPart]:
        parts = []
        quote = _quote(node.children) if node else ""
        for item, slot in match_items(new, old, None, node, self._origins):
            if slot is None:
                simple = isinstance(item, str) or is_bare(item)
                parts.append(
                    FlowPart(
                        inline(item, True, quote)
                        if simple
                        else self._inline(item, None, None, True)
                    )
                )
                continue
            written = slot.collection.children[slot.index]
            reusable = slot.collection.flow or written.flow
            text = self._inline(item, slot.old, written if reusable else None, True)
            if slot.collection.flow:
                parts.append(
                    self._layout.flow_part(
                        slot.collection, slot.index, text, slot.collection is node
                    )
                )
                continue
            column = node.column + 1 if node else 2
            above = self._rescued(self._comments_of(slot), text, column).removesuffix(text)
            parts.append(
                FlowPart(text, self.style.newline + above + " " * column if above else None)
            )
        return parts


def _quote(siblings: list[Node]) -> str:
    """The quotes that all the scalars among them have, if they need not have had any."""
    scalars = [node for node in siblings if node.shape == "scalar"]
    styles = {node.style for node in scalars}
    chosen = any(inline(node.value) == node.value for node in scalars)
    return styles.pop() if len(styles) == 1 and chosen else ""
