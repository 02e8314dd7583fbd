package vec

import (
	"math"
	"unsafe"

	. "mdpbounds/core/internal/lanes"
)

// The loops over one row of a set of rows. Each reads f(k) as values[columns[k]], and trusts
// the columns to lie within values.

// Moments describes f under a law.
type Moments struct {
	Least, Greatest, Mean float64
	// Second, Third and Fourth are central. Their errors go with the powers of Greatest − Least.
	Second, Third, Fourth float64
}

// Find sets the moments.
func (m *Moments) Find(values []float64, columns []int32, masses []float64) {
	n := int64(len(columns))
	Need(n > 0 && len(masses) == len(columns))
	v, c, p := Offset(values, 0), Offset(columns, 0), Offset(masses, 0)
	first := Number(v, Index(c, n-1))
	origin, s1 := Splat(first), Splat(0)
	least, greatest, s2, s3, s4 := origin, origin, s1, s1, s1
	// The last entry is the origin, so an odd row may leave it out.
	for k := int64(0); k+1 < n; k += 2 {
		f := Join(Number(v, Index(c, k)), Number(v, Index(c, k+1)))
		d := f.Sub(origin)
		once, square := Load(p, k).Mul(d), d.Mul(d)
		twice := once.Mul(d)
		least, greatest = Lesser(f, least), Greater(f, greatest)
		s1, s2, s3, s4 = s1.Add(once), s2.Add(twice), s3.Add(once.Mul(square)), s4.Add(twice.Mul(square))
	}
	a, b, c3, c4 := Low(s1)+High(s1), Low(s2)+High(s2), Low(s3)+High(s3), Low(s4)+High(s4)
	m.Least, m.Greatest, m.Mean = Low(Lesser(Splat(High(least)), least)), Low(Greater(Splat(High(greatest)), greatest)), first+a
	m.Second, m.Third, m.Fourth = b-a*a, c3-a*(3*b-2*a*a), c4-a*(4*c3-a*(6*b-3*a*a))
}

// Tilt holds means of y = 1 + t·(centre − f): that of log y, and those of the powers of u = 1 − 1/y.
type Tilt struct{ Log, U1, U2, U3, U4 float64 }

// Find sets the means. Each y must be positive, and each logarithm has a small relative error.
func (s *Tilt) Find(values []float64, columns []int32, masses []float64, centre, t float64) {
	n := int64(len(columns))
	Need(len(masses) == len(columns))
	v, c, p := Offset(values, 0), Offset(columns, 0), Offset(masses, 0)
	middle, rate, one, logs := Splat(centre), Splat(t), Splat(1), Splat(0)
	u1, u2, u3, u4 := logs, logs, logs, logs
	numbers := Offset(logConstants[:], 0)
	for k := int64(0); k < n; k += 2 {
		var f, mass Lanes
		if k+1 < n {
			f, mass = Join(Number(v, Index(c, k)), Number(v, Index(c, k+1))), Load(p, k)
		} else {
			f, mass = Splat(Number(v, Index(c, k))), Join(Number(p, k), 0)
		}
		w := middle.Sub(f).Mul(rate)
		y := one.Add(w)
		u := Quotient(w, y)
		once, square := mass.Mul(u), u.Mul(u)
		twice := once.Mul(u)
		u1, u2, u3, u4 = u1.Add(once), u2.Add(twice), u3.Add(once.Mul(square)), u4.Add(twice.Mul(square))
		// As in logarithms, y is 2^power·m. Where the power is 0, w is m − 1 to more digits.
		exponent := ShiftDown(AddBits(y, Load(numbers, 0)))
		scale := ShiftUp(exponent)
		power := OrBits(exponent, Load(numbers, 2)).Sub(Load(numbers, 4))
		r := Quotient(w.Add(one.Sub(scale)), y.Add(scale))
		r2 := r.Mul(r)
		r4 := r2.Mul(r2)
		odd := Load(numbers, 8).Add(r4.Mul(Load(numbers, 12).Add(r4.Mul(Load(numbers, 16).Add(r4.Mul(Load(numbers, 20).Add(r4.Mul(Load(numbers, 24)))))))))
		even := Load(numbers, 10).Add(r4.Mul(Load(numbers, 14).Add(r4.Mul(Load(numbers, 18).Add(r4.Mul(Load(numbers, 22)))))))
		series := r.Add(r).Add(r.Mul(r2).Mul(odd.Add(r2.Mul(even))))
		logs = logs.Add(mass.Mul(series.Add(power.Mul(Load(numbers, 6)))))
	}
	*s = Tilt{Low(logs) + High(logs), Low(u1) + High(u1), Low(u2) + High(u2), Low(u3) + High(u3), Low(u4) + High(u4)}
}

// logConstants holds each number twice. For a short row, reading them is quicker than building them.
var logConstants = func() (table [26]float64) {
	carry := math.Float64frombits(math.Float64bits(1) - math.Float64bits(math.Sqrt2/2))
	for k, x := range [...]float64{carry, 0x1p52, 0x1p52 + 1023, math.Ln2, 2. / 3, 2. / 5, 2. / 7, 2. / 9, 2. / 11, 2. / 13, 2. / 15, 2. / 17, 2. / 19} {
		table[2*k], table[2*k+1] = x, x
	}
	return table
}()

// TwoRanges is two entries of a row, each within middle ± half. They lie together since a row is read from far away.
type TwoRanges struct {
	Middles, Halves [2]float64
	Columns         [2]int32
}

// Weigh returns Σ (middle ± half)·(f − θ), Σ |f − θ| and Σ ±half, with + wherever f is at least θ.
func Weigh(values *float64, ranges []TwoRanges, theta float64) (sum, spread, signed float64) {
	v, level, sums := unsafe.Pointer(values), Splat(theta), Splat(0)
	spreads, signs := sums, sums
	for k := range ranges {
		at := Offset(ranges, k)
		gap := Join(Number(v, Index(at, 8)), Number(v, Index(at, 9))).Sub(level)
		size := gap.Abs()
		half := OrBits(Load(at, 2), ClearBits(gap, size))
		sums, spreads, signs = sums.Add(Load(at, 0).Add(half).Mul(gap)), spreads.Add(size), signs.Add(half)
	}
	return Low(sums) + High(sums), Low(spreads) + High(spreads), Low(signs) + High(signs)
}
