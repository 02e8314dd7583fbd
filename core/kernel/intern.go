package kernel

import (
	"math/bits"
	"slices"
)

// intern sets rowOf for each row of a batch, to an equal distinct row, which is added if there is none.
func (b *builder) intern(batch []readRow, rowOf []int32) {
	if b.seen += len(batch); 4*(len(b.spans)+len(batch)) > 3*len(b.slots) {
		b.growSlots(len(batch))
	}
	slots, mask := offset(b.slots, 0), int64(len(b.slots)-1)
	for k := range batch {
		b.touched |= word(slots, int64(batch[k].hash>>32)&mask)
	}
	for k := range batch {
		row := &batch[k]
		tag := row.hash >> 32
		at := int64(tag) & mask
		for slot := word(slots, at); slot != 0 && (slot>>32 != tag || !b.equal(&b.spans[int32(slot)-1], &row.span)); slot = word(slots, at) {
			at = (at + 1) & mask
		}
		if word(slots, at) == 0 {
			b.spans = append(b.spans, row.span)
			b.entries += int(row.length)
			b.slots[at] = tag<<32 | uint64(len(b.spans))
		}
		rowOf[row.number] = int32(word(slots, at)) - 1
	}
}

func (b *builder) growSlots(coming int) {
	old := b.slots
	// New rows are expected to keep coming at the rate so far, which mostly makes this the only growth.
	expected := (len(b.spans) + coming) * b.stored / b.seen
	b.slots = make([]uint64, max(2*len(old), 1<<bits.Len(uint(min(expected*4/3, 128*len(old))))))
	b.spans = slices.Grow(b.spans, max(0, min(expected, 3*len(b.slots)/4)-len(b.spans)))
	mask := uint64(len(b.slots) - 1)
	for _, slot := range old {
		if slot != 0 {
			at := slot >> 32 & mask
			for b.slots[at] != 0 {
				at = (at + 1) & mask
			}
			b.slots[at] = slot
		}
	}
}
