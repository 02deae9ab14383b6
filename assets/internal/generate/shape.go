package main

import (
	"image"
	"image/color"
	"math"
)

// grid is the width of every picture in its own units, so that whole numbers are sharp at 16 and 32 pixels.
const grid = 16

type point struct{ x, y float64 }

// A shape gives the distance from a point to its edge, negative inside.
type shape func(point) float64

func box(from, to point, radius float64) shape {
	return func(p point) float64 {
		dx := math.Abs(p.x-(from.x+to.x)/2) - (to.x-from.x)/2 + radius
		dy := math.Abs(p.y-(from.y+to.y)/2) - (to.y-from.y)/2 + radius
		return math.Hypot(max(dx, 0), max(dy, 0)) + min(max(dx, dy), 0) - radius
	}
}

func dot(centre point, radius float64) shape {
	return func(p point) float64 { return math.Hypot(p.x-centre.x, p.y-centre.y) - radius }
}

// stroke is a line through the points, with round ends and corners.
func stroke(width float64, path ...point) shape {
	return func(p point) float64 {
		nearest := math.Inf(1)
		for i, b := range path[1:] {
			a := path[i]
			dx, dy := b.x-a.x, b.y-a.y
			along := clamp(((p.x-a.x)*dx + (p.y-a.y)*dy) / (dx*dx + dy*dy + 1e-12))
			x, y := p.x-a.x-along*dx, p.y-a.y-along*dy
			nearest = min(nearest, x*x+y*y)
		}
		return math.Sqrt(nearest) - width/2
	}
}

// triangle takes its corners clockwise, and is grown by radius to round them.
func triangle(a, b, c point, radius float64) shape {
	edge := stroke(0, a, b, c, a)
	rightOf := func(p, from, to point) bool { return (to.x-from.x)*(p.y-from.y) >= (to.y-from.y)*(p.x-from.x) }
	return func(p point) float64 {
		if rightOf(p, a, b) && rightOf(p, b, c) && rightOf(p, c, a) {
			return -edge(p) - radius
		}
		return edge(p) - radius
	}
}

// arc is a path along an ellipse. Degrees run clockwise from three o'clock.
func arc(centre point, rx, ry, from, to float64) []point {
	const steps = 24
	path := make([]point, steps+1)
	for i := range path {
		sin, cos := math.Sincos((from + (to-from)*float64(i)/steps) * math.Pi / 180)
		path[i] = point{centre.x + rx*cos, centre.y + ry*sin}
	}
	return path
}

func union(shapes ...shape) shape {
	return func(p point) float64 {
		nearest := math.Inf(1)
		for _, s := range shapes {
			nearest = min(nearest, s(p))
		}
		return nearest
	}
}

func (s shape) without(hole shape) shape {
	return func(p point) float64 { return max(s(p), -hole(p)) }
}

// placed scales s about the origin, then moves it.
func (s shape) placed(scale float64, at point) shape {
	return func(p point) float64 { return scale * s(point{(p.x - at.x) / scale, (p.y - at.y) / scale}) }
}

// A layer is a shape whose colour, as 0xRRGGBB, fades from the top of the picture to its bottom.
type layer struct {
	shape       shape
	top, bottom uint32
}

func flat(s shape, colour uint32) layer { return layer{s, colour, colour} }

// A picture is layers from back to front. The first is its outline, and the others lie within it.
type picture []layer

func (pic picture) render(size int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, size, size))
	scale := float64(size) / grid
	for y := range size {
		for x := range size {
			img.SetNRGBA(x, y, pic.at(point{(float64(x) + 0.5) / scale, (float64(y) + 0.5) / scale}, scale))
		}
	}
	return img
}

func (pic picture) at(p point, scale float64) color.NRGBA {
	cover := func(l layer) float64 { return clamp(0.5 - l.shape(p)*scale) }
	var rgb [3]float64
	for i, l := range pic {
		weight := 1.0
		if i > 0 {
			weight = cover(l)
		}
		for c, shift := range []int{16, 8, 0} {
			rgb[c] = mix(rgb[c], mix(float64(l.top>>shift&0xff), float64(l.bottom>>shift&0xff), p.y/grid), weight)
		}
	}
	return color.NRGBA{uint8(rgb[0] + 0.5), uint8(rgb[1] + 0.5), uint8(rgb[2] + 0.5), uint8(255*cover(pic[0]) + 0.5)}
}

// hardEdged makes every pixel either opaque or clear.
func hardEdged(img *image.NRGBA) *image.NRGBA {
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = img.Pix[i] / 128 * 255
	}
	return img
}

func clamp(v float64) float64 { return min(max(v, 0), 1) }

func mix(a, b, weight float64) float64 { return a + (b-a)*weight }
