package sparse

import "slices"

// Rows is a matrix as it arrives, unchecked.
//
// With Offsets it is sparse, in SciPy's layout: stored row r has the entries
// Offsets[r] to Offsets[r+1] of Indices and Values, in any order, and repeated
// columns add. Without, Values holds the stored rows whole, one after another.
// Row i of the matrix is stored row RowOf[i], or stored row i if RowOf is nil.
type Rows struct {
	Columns int
	Offsets []int32
	Indices []int32
	Values  []float64
	RowOf   []int32
}

// Reserve makes room for more sparse rows and entries. In the module all that
// append leaves behind stays resident, so large rows should be reserved once.
//
//go:noinline
func (r *Rows) Reserve(rows, entries int) {
	if r.Offsets == nil {
		r.Offsets = []int32{0}
	}
	r.Offsets, r.Indices, r.Values = withRoom(r.Offsets, rows), withRoom(r.Indices, entries), withRoom(r.Values, entries)
}

func withRoom[T any](list []T, more int) []T {
	if len(list)+more <= cap(list) {
		return list
	}
	return append(make([]T, 0, len(list)+more), list...)
}

// Add puts an entry in the sparse row being written. A zero is left out.
//
//go:noinline
func (r *Rows) Add(column int, value float64) {
	if value != 0 {
		r.Indices = append(r.Indices, int32(column))
		r.Values = append(r.Values, value)
	}
}

// AddAll is Add for each entry.
func (r *Rows) AddAll(columns []int32, values []float64) {
	at := len(r.Values)
	indices, kept := slices.Grow(r.Indices, len(values))[:at+len(values)], slices.Grow(r.Values, len(values))[:at+len(values)]
	for k, value := range values {
		if indices[at], kept[at] = columns[k], value; value != 0 {
			at++
		}
	}
	r.Indices, r.Values = indices[:at], kept[:at]
}

// EndRow closes the sparse row being written.
//
//go:noinline
func (r *Rows) EndRow() {
	if r.Offsets == nil {
		r.Offsets = []int32{0}
	}
	r.Offsets = append(r.Offsets, int32(len(r.Values)))
}

// Stored returns the number of stored rows.
func (r *Rows) Stored() int {
	if r.Offsets != nil {
		return len(r.Offsets) - 1
	}
	return len(r.Values) / r.Columns
}

// Count returns the number of rows of the matrix.
func (r *Rows) Count() int {
	if r.RowOf != nil {
		return len(r.RowOf)
	}
	return r.Stored()
}

// StoredRow returns which stored row is row i of the matrix.
func (r *Rows) StoredRow(i int) int {
	if r.RowOf != nil {
		return int(r.RowOf[i])
	}
	return i
}

// Row returns views of row i of the matrix. A dense row has no columns.
func (r *Rows) Row(i int) (columns []int32, values []float64) {
	stored := r.StoredRow(i)
	if r.Offsets == nil {
		return nil, r.Values[stored*r.Columns : (stored+1)*r.Columns]
	}
	from, to := r.Offsets[stored], r.Offsets[stored+1]
	return r.Indices[from:to], r.Values[from:to]
}

// CheckLayout reports a fault in Offsets or RowOf, or lengths that disagree.
func (r *Rows) CheckLayout() *Fault {
	if r.Offsets != nil {
		if len(r.Indices) != len(r.Values) {
			return &Fault{Kind: UnequalLengths, At: len(r.Indices), Value: float64(len(r.Values))}
		}
		if len(r.Offsets) == 0 {
			return &Fault{Kind: BadOffset}
		}
		previous, last := int32(0), len(r.Offsets)-1
		for k, offset := range r.Offsets {
			if offset < previous || (k == 0 && offset != 0) || (k == last && int(offset) != len(r.Values)) {
				return &Fault{Kind: BadOffset, At: k, Value: float64(offset)}
			}
			previous = offset
		}
	}
	stored := r.Stored()
	for i, row := range r.RowOf {
		if row < 0 || int(row) >= stored {
			return &Fault{Kind: BadRowOf, At: i, Value: float64(row)}
		}
	}
	return nil
}

// Fault says why Rows are not a stochastic matrix. Callers put it into words.
type Fault struct {
	Kind FaultKind
	// Row is the row of the matrix, for the kinds that concern one.
	Row   int
	At    int
	Value float64
}

// FaultKind gives the meaning of a Fault's fields.
type FaultKind int

const (
	UnequalLengths FaultKind = iota // Indices has At entries and Values has Value.
	BadOffset                       // Offsets[At] is Value.
	BadRowOf                        // RowOf[At] is Value.
	BadColumn                       // Indices[At] is Value, in Row.
	BadProbability                  // Column At of Row is Value.
	BadSum                          // Row sums to Value.
)
