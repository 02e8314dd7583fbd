package mdp

// SharedRows is a matrix in a result, laid out as Rows is. Each table has one stage.
type SharedRows struct {
	Offsets, Indices, RowOf Staged[int32]
	Values                  Staged[float64]
}

// Export writes out the distinct rows of p, without their zeros.
func Export(p *Matrix, options Options) SharedRows {
	const entriesPerPart = 1 << 12
	entries := 0
	for r := range p.Distinct() {
		_, probabilities := p.DistinctRow(r)
		for _, chance := range probabilities {
			if chance != 0 {
				entries++
			}
		}
		options.Progress.Spend(5 + len(probabilities))
	}
	ints := func(length int) Staged[int32] { return NewResult[int32](options, 1, length) }
	rows := SharedRows{ints(p.Distinct() + 1), ints(entries), ints(len(p.RowOf)), NewResult[float64](options, 1, entries)}
	rows.RowOf.Set(0, p.RowOf)
	var part Rows
	for r, written := 0, 0; r < p.Distinct(); written += len(part.Values) {
		first := r
		part = Rows{Offsets: part.Offsets[:0], Indices: part.Indices[:0], Values: part.Values[:0]}
		for ; r < p.Distinct() && len(part.Values) < entriesPerPart; r++ {
			part.AddAll(p.DistinctRow(r))
			part.Offsets = append(part.Offsets, int32(written+len(part.Values)))
		}
		rows.Offsets.Put(0, first+1, part.Offsets)
		rows.Indices.Put(0, written, part.Indices)
		rows.Values.Put(0, written, part.Values)
		options.Progress.Spend(10 * len(part.Values))
	}
	return rows
}
