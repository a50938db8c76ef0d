package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lacuna/lacuna"
)

// join meets the other ranks under mpirun, for the commands that they can share.
func (c *console) join(command string) (err error) {
	name, _, _ := strings.Cut(command, " <")
	shared := slices.Contains([]string{"train", "complete", "tune", "eval", "rules mine"}, name)
	switch tasks, _ := strconv.Atoi(os.Getenv("SLURM_STEP_NUM_TASKS")); {
	case lacuna.UnderMPI() && !shared:
		return usage(name + " runs as one process; leave out mpirun")
	case lacuna.UnderMPI():
		if c.cluster, err = lacuna.JoinCluster(); err == nil {
			c.note(fmt.Sprintf("%d ranks", c.cluster.Size()))
		}
	case shared && tasks > 1: // which may each have a job of their own
		c.note(fmt.Sprintf("each of srun's %d tasks works alone; start them with mpirun to share one job", tasks))
	}
	return err
}

// follows reports a rank other than the first, which alone prints.
func (c *console) follows() bool { return c.cluster.Rank() > 0 }

// leave ends this rank's part, and gives the error that is left to report.
func (c *console) leave(err error) error {
	if err == nil || errors.Is(err, lacuna.ErrOtherRank) {
		c.cluster.Leave()
		return nil
	}
	if c.follows() {
		time.Sleep(2 * time.Second) // if the first rank has the same error, mpirun ends this one before it repeats it
		err, c.cluster = fmt.Errorf("rank %d: %w", c.cluster.Rank(), err), nil
	}
	return err
}
