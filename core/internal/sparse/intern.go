package sparse

import (
	"math"
	"math/bits"

	. "mdpbounds/core/internal/lanes"
	"mdpbounds/core/internal/progress"
)

// sharesRows says whether a sample finds enough equal rows to repay a search of them all. By the birthday
// paradox, 8√n of n rows hold about 64·f repeats, where f is the share of all rows that repeat another.
func (b *builder) sharesRows(rows Rows, skip []bool) bool {
	const fewRows, enoughRepeats = 1 << 12, 4
	// Hashing a long row adds little to checking it.
	if b.offsets == nil || b.stored <= fewRows || len(b.values) >= shortestRun*b.stored {
		return true
	}
	gap := uint64(math.Sqrt(float64(b.stored)) / 8)
	sample := make([]readRow, 0, b.stored/int(gap)*9/8)
	// The gaps are uneven, so that they fall in step with no pattern of the model.
	for stored, random := 0, uint64(1); stored < b.stored; stored += 1 + int(random>>32%(2*gap)) {
		if skip == nil || rows.RowOf != nil || !skip[stored] {
			sample = append(sample, readRow{number: len(sample)})
			b.locate(&sample[len(sample)-1].span, stored)
		}
		random = random*hashMultiplier + 1
	}
	trial := *b
	trial.startInterning(len(sample))
	trial.survey(sample)
	trial.intern(sample, make([]int32, len(sample)))
	// Where most rows are skipped, the sample is too small to tell.
	return len(sample)-len(trial.spans) >= enoughRepeats || 2*len(sample)*int(gap) < b.stored
}

func (b *builder) startInterning(stored int) {
	b.stored, b.slots = stored, make([]uint64, 2<<bits.Len(uint(min(stored, 1<<12))))
	b.spans = make([]span, 0, min(stored, len(b.slots)/2))
}

// intern sets rowOf for each row of a batch, to an equal distinct row, which is added if there is none.
func (b *builder) intern(batch []readRow, rowOf []int32) {
	if b.seen += len(batch); 4*(len(b.spans)+len(batch)) > 3*len(b.slots) {
		b.growSlots(len(batch))
	}
	slots, mask := Offset(b.slots, 0), int64(len(b.slots)-1)
	for k := range batch {
		b.touched |= Word(slots, int64(batch[k].hash>>32)&mask)
	}
	for k := range batch {
		row := &batch[k]
		tag := row.hash >> 32
		at := int64(tag) & mask
		for slot := Word(slots, at); slot != 0 && (slot>>32 != tag || !b.equal(&b.spans[int32(slot)-1], &row.span)); slot = Word(slots, at) {
			at = (at + 1) & mask
		}
		if Word(slots, at) == 0 {
			b.spans, b.after = append(b.spans, row.span), append(b.after, int32(len(b.spans)))
			b.entries += int(row.length)
			b.slots[at] = tag<<32 | uint64(len(b.spans))
		}
		r := int32(Word(slots, at)) - 1
		rowOf[row.number], b.after[b.last], b.last = r, r, r
	}
}

// internByGuess takes the rows from from on, for as long as each is the one that followed its predecessor
// before, and returns how many. Such a row is equal to one that was checked, so it need only be compared.
func (b *builder) internByGuess(rowOf []int32, from int, skip []bool, progress *progress.Progress) int {
	var row span
	i, work := from, 0
	for ; i < len(rowOf) && len(b.spans) > 0; i++ {
		if skip != nil && skip[i] {
			continue
		}
		guess := b.after[b.last]
		if b.locate(&row, i); !b.equal(&b.spans[guess], &row) {
			break
		}
		if rowOf[i], b.last, b.seen, work = guess, guess, b.seen+1, work+int(row.length)+8; work > 1<<16 {
			progress.Spend(work)
			work = 0
		}
	}
	progress.Spend(work)
	return i - from
}

func (b *builder) growSlots(coming int) {
	old := b.slots
	// New rows are expected to keep coming at the rate so far, which mostly makes this the only growth.
	// But rows drawn from a pool of n repeat about seen²/2n times, and there are no more than the pool.
	distinct := float64(len(b.spans) + coming)
	seen := float64(b.seen)
	pool := max(4*distinct, 1.5*seen*seen/(2*(seen-distinct)+1))
	expected := int(min(pool, distinct*float64(b.stored)/seen))
	b.slots = make([]uint64, max(2*len(old), 1<<bits.Len(uint(min(expected*4/3, 128*len(old))))))
	more := min(expected, 3*len(b.slots)/4) - len(b.spans)
	b.spans, b.after = withRoom(b.spans, more), withRoom(b.after, more)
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
