package learn

import (
	"math"

	"mdpbounds/core/kernel"
	"mdpbounds/core/mdp"
)

// tally holds checked counts as sparse rows. Stored row 0 is the even row, which all the
// untried pairs share. The rows beyond those observed are known for certain.
type tally struct {
	path     string
	actions  int
	rows     kernel.Rows
	observed []observations
}

// observations counts a row's transitions, and the different states that they led to.
type observations struct {
	total float64
	seen  int
}

const (
	evenRow      = 0
	largestCount = 1 << 53
)

func newTally(counts *mdp.Transitions, actions int, pace *kernel.Pace) (*tally, error) {
	given, states := &counts.Rows, counts.Rows.Columns
	if err := mdp.CheckRows(counts.Path, given, actions); err != nil {
		return nil, err
	}
	t := &tally{path: counts.Path, actions: actions, rows: kernel.Rows{Columns: states}, observed: []observations{evenRow: {}}}
	for next := range states {
		t.rows.Add(next, 1)
	}
	t.rows.EndRow()
	t.rows.RowOf = make([]int32, given.Count())
	// Both are counted from 1, so that 0 means not yet.
	copyOf, lastSeenBy := make([]int32, given.Stored()), make([]int32, states)
	for pair := range t.rows.RowOf {
		stored := given.StoredRow(pair)
		if copyOf[stored] == 0 {
			row, err := t.copyRow(given, pair, lastSeenBy, pace)
			if err != nil {
				return nil, err
			}
			copyOf[stored] = row + 1
		}
		t.rows.RowOf[pair] = copyOf[stored] - 1
	}
	return t, nil
}

//go:noinline
func (t *tally) place(pair int) string { return mdp.At(t.path, pair/t.actions, pair%t.actions) }

// copyRow returns the stored row that serves the pair.
func (t *tally) copyRow(given *kernel.Rows, pair int, lastSeenBy []int32, pace *kernel.Pace) (int32, error) {
	columns, counts := given.Row(pair)
	pace.Spend(20 + 8*len(counts))
	var found observations
	for k, count := range counts {
		next := k
		if given.Offsets != nil {
			next = int(columns[k])
		}
		switch {
		case next < 0 || next >= given.Columns:
			return 0, mdp.Invalid(t.place(pair), "leads to state %d, but the states are 0 to %d. Number states from 0.", next, given.Columns-1)
		case count == 0:
			continue
		case !(count > 0 && count <= largestCount && count == math.Floor(count)):
			return 0, mdp.Invalid(mdp.At(t.place(pair), next), "is %v. Give the number of times that this step was seen: a whole number, 0 or more.", count)
		case lastSeenBy[next] != int32(pair+1):
			lastSeenBy[next] = int32(pair + 1)
			found.seen++
		}
		found.total += count
		t.rows.Add(next, count)
	}
	if found.seen == 0 {
		return evenRow, nil
	}
	t.rows.EndRow()
	t.observed = append(t.observed, found)
	return int32(len(t.observed) - 1), nil
}

// absorb makes every action of these states stay where it is.
func (t *tally) absorb(states []int32, pace *kernel.Pace) error {
	for k, s := range states {
		if s < 0 || int(s) >= t.rows.Columns {
			return mdp.Invalid(mdp.At("absorbing", k), "is %d, but the states are 0 to %d.", s, t.rows.Columns-1)
		}
		t.rows.Add(int(s), 1)
		t.rows.EndRow()
		for pair := int(s) * t.actions; pair < int(s+1)*t.actions; pair++ {
			if t.rows.RowOf[pair] != evenRow {
				columns, _ := t.rows.Row(pair)
				for _, next := range columns {
					if next != s {
						return mdp.Invalid(mdp.At("absorbing", k), "is %d, but the data has a step from that state to state %d. Leave out the steps that restart an episode.", s, next)
					}
				}
			}
			t.rows.RowOf[pair] = int32(t.rows.Stored() - 1)
		}
		pace.Spend(20 * t.actions)
	}
	return nil
}
