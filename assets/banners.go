package assets

// Topic names the icon of a banner about a session.
type Topic string

// What a banner can tell of.
const (
	TopicPermission Topic = "permission"
	TopicQuestion   Topic = "question" // also any other wait
	TopicPlan       Topic = "plan"
	TopicDone       Topic = "done"
	TopicAsks       Topic = "asks" // a finish whose reply ends in a question
	TopicFailed     Topic = "failed"
)

// SmallPNG is the icon at 48 pixels, for daemons that draw an icon at its own size.
func (t Topic) SmallPNG() []byte { return file("banner-" + string(t) + ".png") }

// LargePNG is the icon at 128 pixels, for systems that scale it.
func (t Topic) LargePNG() []byte { return file("banner-" + string(t) + "-large.png") }
