package desktop

import (
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/app/follow"
	"github.com/hotlens/hotlens/views/widgets"
)

// liveGraphs is what it takes to receive graphs. The spool outlasts the receiver, since its files stay open.
type liveGraphs struct {
	receiver *follow.Receiver
	spool    *follow.Spool
}

func (l *liveGraphs) stop() {
	if l.receiver != nil {
		l.receiver.Close()
		l.receiver = nil
	}
}

func (l *liveGraphs) discard() {
	l.stop()
	if l.spool != nil {
		_ = l.spool.Remove()
	}
}

func (s *shell) acceptGraphs(port int) (err error) {
	s.closeSample()
	live := &s.following.live
	if live.spool == nil {
		if live.spool, err = follow.NewSpool(); err != nil {
			return err
		}
	}
	if live.receiver, err = follow.Listen(s.tasks.ctx, port, live.spool); err != nil {
		return err
	}
	s.following.reveal = true
	s.beginPolling()
	return nil
}

func (s *shell) refuseGraphs() {
	s.following.live.stop()
	s.window.SetMainMenu(s.newMenu())
}

func parsePort(text string) (int, error) {
	port, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || port < 1 || port > follow.MaxPort {
		return 0, fmt.Errorf("a JVM needs a port from 1 to %d", follow.MaxPort)
	}
	return port, nil
}

func (s *shell) showLiveGraphs() {
	about := widget.NewLabel("Graal, or a debug build of the JVM, can send its graphs here while it runs, from this computer only. " +
		"Start accepting first: a debug build dies if nothing listens. Then run it with:")
	flags := widget.NewLabelWithStyle("", fyne.TextAlignLeading, fyne.TextStyle{Monospace: true})
	about.Wrapping, flags.Wrapping = fyne.TextWrapWord, fyne.TextWrapWord
	port := widgets.NewEntry("")
	sender := widgets.NewSelect(func() { port.OnChanged(port.Text) })
	sender.Options = lists.Map(follow.Senders, func(kind follow.Sender) string { return kind.Name })
	copyFlags := widgets.Tool("Copy", theme.ContentCopyIcon(), func() { widgets.Copy(strings.ReplaceAll(flags.Text, "\n", " ")) })

	verb, act := "Start", func() {
		number, _ := parsePort(port.Text) // the form lets only a valid one through
		s.prefs.LivePort = number
		s.prefs.save()
		if err := s.acceptGraphs(number); err != nil {
			s.showError(err)
		}
	}
	if s.following.live.receiver != nil {
		verb, act = "Stop", s.refuseGraphs
		port.Disable()
	}
	form := newForm(field{"Port", port}, field{"JVM", sender}, field{"", about}, field{"Flags", widgets.Border(nil, nil, nil, container.NewVBox(copyFlags), flags)})
	q := s.newQuestion("Accept Live Graphs", form, verb, act)
	port.OnSubmitted = q.submit
	port.OnChanged = func(text string) {
		number, err := parsePort(text)
		q.confirm.SetEnabled(err == nil)
		copyFlags.SetEnabled(err == nil)
		if err != nil {
			flags.SetText(asSentence(err.Error()) + ".")
		} else {
			flags.SetText(strings.ReplaceAll(follow.Senders[sender.SelectedIndex()].Flags(number), " ", "\n"))
		}
	}
	sender.SetSelectedIndex(0)
	port.SetText(strconv.Itoa(s.prefs.LivePort))
	s.showDialog(q, fyne.NewSize(620, 410), q.confirm)
}
