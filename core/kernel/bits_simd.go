//go:build goexperiment.simd && wasm

package kernel

// shiftUp moves the lowest 12 bits of each number to its sign and exponent.
func shiftUp(x lanes) lanes { return x.ToBits().ShiftAllLeft(52).BitsToFloat64() }

// shiftDown moves the sign and exponent of each number to its lowest 12 bits.
func shiftDown(x lanes) lanes { return x.ToBits().ShiftAllRight(52).BitsToFloat64() }

// addBits adds the numbers' bits as integers.
func addBits(x, y lanes) lanes { return x.ToBits().Add(y.ToBits()).BitsToFloat64() }

// subtractBits subtracts the numbers' bits as integers.
func subtractBits(x, y lanes) lanes { return x.ToBits().Sub(y.ToBits()).BitsToFloat64() }

func quotient(x, y lanes) lanes { return x.Div(y) }

// ifAbove is yes where x > bar, and otherwise no.
func ifAbove(x, bar, yes, no lanes) lanes { return yes.IfElse(x.Greater(bar), no) }

func orBits(x, y lanes) lanes { return x.ToBits().Or(y.ToBits()).BitsToFloat64() }

// clearBits clears in x the bits that are set in y.
func clearBits(x, y lanes) lanes { return x.ToBits().AndNot(y.ToBits()).BitsToFloat64() }
