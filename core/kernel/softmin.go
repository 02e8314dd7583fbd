package kernel

// SoftMin sets dst[s] to −τ log Σ exp(−z/τ) over row s of table, and turns the row
// into the law in proportion to those terms. Each row needs a finite entry, and +∞ gets chance 0.
func SoftMin(dst, table []float64, temperature float64) {
	const rowsAtOnce = 128
	var sums [rowsAtOnce]float64
	width := len(table) / len(dst)
	for from := 0; from < len(dst); from += rowsAtOnce {
		to := min(from+rowsAtOnce, len(dst))
		least, block, sum := dst[from:to], table[from*width:to*width], sums[:to-from]
		RowMin(least, block)
		below(block, least, 1/temperature)
		Exp(block, block, 0)
		normalizeRows(sum, block)
		Log(sum, sum)
		AddScaled(least, -temperature, sum)
	}
}

// below sets each entry of table to factor times how far it lies below its row's level.
func below(table, levels []float64, factor float64) {
	p, width, f := offset(table, 0), int64(len(table)/len(levels)), splat(factor)
	for s, level := range levels {
		k, end := int64(s)*width, int64(s+1)*width
		for l := splat(level); k+2 <= end; k += 2 {
			store(p, k, l.Sub(load(p, k)).Mul(f))
		}
		if k < end {
			setNumber(p, k, (level-number(p, k))*factor)
		}
	}
}

// normalizeRows divides each row of table by its sum, which it records.
func normalizeRows(sums, table []float64) {
	p, width := offset(table, 0), int64(len(table)/len(sums))
	for s := range sums {
		first, end := int64(s)*width, int64(s+1)*width
		k, pairs := first, splat(0)
		for ; k+2 <= end; k += 2 {
			pairs = pairs.Add(load(p, k))
		}
		sum := low(pairs) + high(pairs)
		if k < end {
			sum += number(p, k)
			setNumber(p, k, number(p, k)/sum)
		}
		for by := splat(sum); first+2 <= end; first += 2 {
			store(p, first, quotient(load(p, first), by))
		}
		sums[s] = sum
	}
}
