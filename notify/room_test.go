package notify

import (
	"context"
	"testing"
	"testing/synctest"

	"beckon/internal/dev/rig"
)

type smallSystem struct {
	screenSystem
	limits room
}

func (s smallSystem) room() room { return s.limits }

func onSmallScreen(t *testing.T, limits room, test func(*testing.T, *screen)) {
	synctest.Test(t, func(t *testing.T) {
		s := &screen{scope: "first", banners: map[handle]post{}}
		s.freeze()()
		s.Notifier = open(rig.ShortDir(t), func(Response) {},
			func(context.Context, string, listener) system { return smallSystem{screenSystem{s}, limits} })
		t.Cleanup(s.Close)
		test(t, s)
	})
}

func (s *screen) showEach(sticky bool, titles ...string) {
	for _, title := range titles {
		s.Show(Banner{ID: title, Title: title, Sticky: sticky, Sound: Attention})
		synctest.Wait()
	}
}

func TestWhatAFullListCrowdsOutComesBackWaitsFirst(t *testing.T) {
	onSmallScreen(t, room{listed: 3, queued: 3}, func(t *testing.T, s *screen) {
		s.showEach(true, "wait 1", "wait 2")
		s.showEach(false, "finish 1", "finish 2")
		s.expect(t, "wait 1", "wait 2", "finish 2")
		s.showEach(true, "wait 3", "wait 4")
		s.showEach(false, "finish 3")
		s.expect(t, "wait 2", "wait 3", "wait 4")

		s.Withdraw("wait 3")
		s.expect(t, "wait 1", "wait 2", "wait 4")
		if last := s.posts[len(s.posts)-1]; last.Sound != Silent || last.onlyListed {
			t.Errorf("a wait came back as %+v", last)
		}
		s.Withdraw("finish 1")
		s.Withdraw("wait 1")
		s.Withdraw("wait 2")
		s.expect(t, "wait 4", "finish 2", "finish 3")
	})
}

func TestAFinishGivesItsPlaceInTheQueueToAWaitAndStaysListed(t *testing.T) {
	onSmallScreen(t, room{listed: 10, queued: 3}, func(t *testing.T, s *screen) {
		s.showEach(false, "finish 1", "finish 2", "finish 3")
		s.showEach(true, "wait")
		s.expect(t, "finish 1", "finish 2", "finish 3", "wait")
		if len(s.posts) != 5 || s.posts[3].Title != "wait" {
			t.Fatalf("the posts are %+v", s.posts)
		}
		if back := s.posts[4]; back.Title != "finish 1" || !back.onlyListed || back.Sound != Silent {
			t.Errorf("a finish came back as %+v", back)
		}
	})
}
