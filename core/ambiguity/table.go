package ambiguity

import (
	"math"
	"slices"

	"mdpbounds/core/internal/sparse"
	"mdpbounds/core/mdp"
)

// Row is a sparse row whose columns increase. As a law it may hold zeros.
type Row struct {
	Columns       []int32
	Probabilities []float64
}

func rowOf(stage *mdp.Stage, pair int) Row {
	columns, probabilities := stage.P.Row(pair)
	return Row{columns, probabilities}
}

// at returns the row's entry in a column.
func (r Row) at(column int32) float64 {
	if k, found := slices.BinarySearch(r.Columns, column); found {
		return r.Probabilities[k]
	}
	return 0
}

func (r Row) appendTo(out *Rows) {
	out.AddAll(r.Columns, r.Probabilities)
	out.EndRow()
}

// along returns the row's entries at some columns, which increase, using space unless those are its own.
func (r Row) along(columns []int32, space *[]float64) []float64 {
	if slices.Equal(r.Columns, columns) {
		return r.Probabilities
	}
	entries, place := mdp.Resize(*space, len(columns)), 0
	for k, column := range columns {
		for place < len(r.Columns) && r.Columns[place] < column {
			place++
		}
		if entries[k] = 0; place < len(r.Columns) && r.Columns[place] == column {
			entries[k] = r.Probabilities[place]
		}
	}
	*space = entries
	return entries
}

// tidyRow orders a row's columns, adds up those that repeat, and drops its zeros. It reuses space.
func tidyRow(columns []int32, values []float64, space Row) Row {
	row := Row{space.Columns[:0], space.Probabilities[:0]}
	if columns == nil {
		for s, x := range values {
			if x != 0 {
				row.Columns, row.Probabilities = append(row.Columns, int32(s)), append(row.Probabilities, x)
			}
		}
		return row
	}
	row = Row{append(row.Columns, columns...), append(row.Probabilities, values...)}
	kept, _ := sparse.SortAndMerge(row.Columns, row.Probabilities)
	return Row{row.Columns[:kept], row.Probabilities[:kept]}
}

// Table is Rows, with each row in order, and no repeats or zeros. The nil Table has empty rows.
type Table struct{ rows Rows }

func tableOf(path string, given *Rows, stage *mdp.Stage, progress *mdp.Progress) (*Table, error) {
	if given != nil && given.Columns != stage.States() {
		return nil, mdp.Invalid(path, "has rows for %d states, but the model has %d.", given.Columns, stage.States())
	}
	return NewTable(path, given, stage.Actions, progress)
}

// NewTable checks the layout and the columns of what the user gave at path, which may be nil.
// Rows that need no tidying are not copied, so they must not change.
func NewTable(path string, given *Rows, actions int, progress *mdp.Progress) (*Table, error) {
	if given == nil {
		return nil, nil
	}
	if err := mdp.CheckRows(path, given, actions); err != nil {
		return nil, err
	}
	if given.Tidy(progress) {
		t := &Table{*given}
		t.rows.Offsets = slices.Clip(t.rows.Offsets)
		return t, nil
	}
	for k, s := range given.Indices {
		if s < 0 || int(s) >= given.Columns {
			return nil, mdp.Invalid(mdp.At(path+".indices", k), "is %d, but the states are 0 to %d. Number states from 0.", s, given.Columns-1)
		}
	}
	t, stored := &Table{Rows{Columns: given.Columns, RowOf: given.RowOf}}, *given
	stored.RowOf = nil
	t.rows.Reserve(stored.Stored(), len(stored.Indices))
	var row Row
	for r := range stored.Stored() {
		columns, values := stored.Row(r)
		row = tidyRow(columns, values, row)
		row.appendTo(&t.rows)
		progress.Spend(20 + 20*len(values))
	}
	return t, nil
}

// Rows returns the whole table.
func (t *Table) Rows() *Rows { return &t.rows }

// Entries returns how many are stored.
func (t *Table) Entries() int {
	if t == nil {
		return 0
	}
	return len(t.rows.Values)
}

// Row returns a pair's row.
func (t *Table) Row(pair int) Row {
	if t == nil {
		return Row{}
	}
	columns, values := t.rows.Row(pair)
	return Row{columns, values}
}

func (t *Table) longest() (longest int32) {
	for r, end := range t.rows.Offsets[1:] {
		longest = max(longest, end-t.rows.Offsets[r])
	}
	return longest
}

// without empties the rows of some states.
func (t *Table) without(states []bool, actions int) *Table {
	rowOf := make([]int32, t.rows.Count())
	for pair := range rowOf {
		if rowOf[pair] = int32(t.rows.StoredRow(pair)); states != nil && states[pair/actions] {
			rowOf[pair] = int32(t.rows.Stored())
		}
	}
	t.rows.RowOf = rowOf
	t.rows.EndRow()
	return t
}

// Name is the same for pairs that share a stored row, and for all that have an empty one.
func (t *Table) Name(pair int) int32 {
	if len(t.Row(pair).Columns) == 0 {
		return -1
	}
	return int32(t.rows.StoredRow(pair))
}

// CheckSupport refuses an entry that does not say whether a step can happen.
func (t *Table) CheckSupport(actions int) error {
	if !slices.ContainsFunc(t.rows.Values, func(x float64) bool { return !isShare(x) }) {
		return nil
	}
	for pair := range t.rows.Count() {
		row := t.Row(pair)
		for k, x := range row.Probabilities {
			if !isShare(x) {
				return mdp.Invalid(mdp.At("support", pair/actions, pair%actions, int(row.Columns[k])),
					"is %v. Give 1 for a step that can happen, and 0 for one that cannot.", x)
			}
		}
	}
	return nil
}

func isShare(x float64) bool { return x >= 0 && x <= math.MaxFloat64 }

// OwnSupport returns the support that keeps each row to the stage's own successors.
func OwnSupport(stage *mdp.Stage) *Rows {
	support := &Rows{Columns: stage.States(), RowOf: stage.P.RowOf}
	support.Reserve(stage.P.Distinct(), stage.P.Entries())
	for r := range stage.P.Distinct() {
		columns, probabilities := stage.P.DistinctRow(r)
		Row{columns, probabilities}.appendTo(support)
	}
	return support
}
