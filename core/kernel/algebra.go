package kernel

// Dot returns x·y.
func Dot(x, y []float64) float64 {
	need(len(x) == len(y))
	return dot(offset(x, 0), offset(y, 0), int64(len(x)))
}

// AddScaled adds factor times x to dst.
func AddScaled(dst []float64, factor float64, x []float64) {
	need(len(dst) == len(x))
	y, p, f := offset(dst, 0), offset(x, 0), splat(factor)
	k, n := int64(0), int64(len(dst))
	for ; k+8 <= n; k += 8 {
		store(y, k, load(y, k).Add(f.Mul(load(p, k))))
		store(y, k+2, load(y, k+2).Add(f.Mul(load(p, k+2))))
		store(y, k+4, load(y, k+4).Add(f.Mul(load(p, k+4))))
		store(y, k+6, load(y, k+6).Add(f.Mul(load(p, k+6))))
	}
	for ; k < n; k++ {
		setNumber(y, k, number(y, k)+float64(factor*number(p, k)))
	}
}
