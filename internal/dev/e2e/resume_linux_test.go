package e2e

import (
	"strings"
	"testing"
)

func TestASessionThatIsOpenTwiceWorksAndFinishesOnce(t *testing.T) {
	u, first := withClaude(t)
	first.Submit("SAY One.")
	id := u.awaitState("api", "done").ID

	second := u.StartClaude("api", "--resume", id)
	second.Submit("SLOW 2 ++ SAY Two.")
	u.AwaitBanner("Done", "Two.")
	if turns := strings.Count(u.log(), "to=working"); turns != 2 {
		t.Errorf("%d turns began, want one in each process:\n%s", turns, u.log())
	}
}
