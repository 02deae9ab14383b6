package inbox

import (
	"errors"
	"reflect"
	"slices"
	"time"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"beckon/internal/control"
	"beckon/internal/inbox/page"
	"beckon/internal/inbox/styled"
	"beckon/internal/session"
)

// opened is the selected item, with all that the user has seen of it and begun to answer.
// It is dropped when the selection moves, so none of that can carry over to another request.
type opened struct {
	item     control.Item
	closed   bool // it has left the list, or changed
	answered bool // from here

	readyAt  time.Time // a key that was pressed earlier does not act on it
	activeAt time.Time // of its selection or the last key
	touched  bool      // the user chose it, or has pressed a key on it

	file        *page.File // nil until it has been read
	readingFile bool

	source  page.Source // of the page
	page    page.Page
	top     int         // the first row on screen
	shownAt []time.Time // when each row first was on screen

	replies []session.QueryReply // the last is for the question that is open
	draft   textinput.Model
}

type (
	fileRead struct {
		open *opened
		file page.File
	}
	fileSlow struct{ open *opened }
)

var (
	hangingFile    = page.File{Unknown: "takes too long to read"}
	errFileChanged = errors.New("the file has changed, and the diff with it. Read it, then answer")
)

func (m *model) openItem(item control.Item) {
	m.open = &opened{item: item, activeAt: m.clock.Now(), draft: newDraft()}
	if m.offers(session.Reply) {
		m.open.replies = make([]session.QueryReply, 1)
	}
	if item.Host != "" {
		m.open.file = &page.File{Unknown: "is on another machine"}
	}
	m.readFile()
	if m.open.readingFile {
		m.after(slowFile, fileSlow{m.open})
	}
	m.layOut()
}

func (o *opened) questions() []session.Query {
	if o.item.Content == nil {
		return nil
	}
	return o.item.Content.Questions
}

func (o *opened) changesFile() bool { return o.item.Content != nil && o.item.Content.File != nil }

func (o *opened) awaitsFile() bool { return o.changesFile() && o.file == nil }

// readFile reads the file of a diff off the loop, since a network drive can hang.
func (m *model) readFile() {
	open := m.open
	if open == nil || !open.changesFile() || open.item.Host != "" || open.readingFile {
		return
	}
	open.readingFile = true
	path := open.item.Content.File.Path
	m.do(func() tea.Msg { return fileRead{open, page.ReadFile(path)} })
}

func (m *model) takeFile(msg fileRead) {
	open := msg.open
	open.readingFile = false
	isSame := open.file != nil && *open.file == msg.file
	if open != m.open || isSame {
		return
	}
	if m.mode == sending {
		// Any other answer may have reached the agent, and then the change is the agent's own.
		if m.sending.asking && m.sending.verb.Grants() {
			m.sending.withdraw()
		}
		return
	}
	if open.file != nil {
		m.warn(sentence(errFileChanged))
	}
	m.showFile(msg.file)
}

// fileCheck returns a function, to run off the loop, that reports whether the diff on screen is still true.
func (o *opened) fileCheck() func() bool {
	if !o.changesFile() || o.awaitsFile() || *o.file == hangingFile {
		return func() bool { return true }
	}
	path := o.item.Content.File.Path
	shown := *o.file
	return func() bool { return page.ReadFile(path) == shown }
}

func (m *model) giveUpOnFile(msg fileSlow) {
	if msg.open == m.open && m.open.awaitsFile() {
		m.showFile(hangingFile)
	}
}

func (m *model) showFile(file page.File) {
	m.open.file = &file
	m.open.shownAt = nil
	m.layOut()
	m.guard()
}

// layOut builds the open item's page. If its length changes, none of it counts as seen any more.
func (m *model) layOut() {
	open := m.open
	if open == nil {
		return
	}
	source := page.Source{
		Item:       open.item,
		Notes:      m.notes(),
		Replies:    slices.Clone(open.replies),
		Width:      max(m.width, minWidth) - 1, // the last column is spare, for a character that is drawn wider
		Colourless: m.theme() == styled.Colourless,
	}
	switch {
	case open.closed || open.awaitsFile():
		source.Item = control.Item{}
	case open.file != nil:
		source.File = *open.file
	}
	// The largest pages take a second to build, and most changes in the inbox are to other items.
	if !reflect.DeepEqual(source, open.source) {
		open.source = source
		open.page = page.Build(source)
	}
	if len(open.shownAt) != len(open.page.Rows) {
		open.shownAt = make([]time.Time, len(open.page.Rows))
	}
}

// notes say why the open item is not shown, or cannot be answered.
func (m *model) notes() (notes []string) {
	item := m.open.item
	switch {
	case m.open.closed && m.mode == sending:
		return nil
	case m.open.closed:
		return []string{"This request has closed or changed, so what you typed will not be sent."}
	}
	if item.State == session.Waiting && m.inbox.Barred != "" {
		notes = append(notes, m.inbox.Barred)
	}
	if item.Why != "" {
		notes = append(notes, item.Why)
	} else if m.inbox.HideDetails {
		notes = append(notes, "Hide details is on. Switch it off in Beckon's menu to see more.")
	}
	return notes
}
