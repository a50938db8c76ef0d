package lacuna

import (
	"errors"
	"fmt"

	"github.com/lacuna/lacuna/internal/cuda"
	"github.com/lacuna/lacuna/internal/train"
)

const cpuDevice, cudaDevice = "cpu", "cuda"

func checkDevice(device string) error {
	if device == "" || device == autoModel || device == cpuDevice || device == cudaDevice {
		return nil
	}
	return optionErrorf("--device is %q; use one of auto, cpu, cuda", device)
}

// openGPU gives the GPU for so many floating-point operations, or nil for the processor. Only a user who asked for it
// gets an error.
func (o Observer) openGPU(device string, work float64) (*cuda.Device, error) {
	const worthStarting = 2e12 // which takes a second or two
	if device == cpuDevice || device != cudaDevice && work < worthStarting {
		return nil, nil
	}
	gpu, err := cuda.Open()
	switch {
	case err != nil && device == cudaDevice:
		return nil, fmt.Errorf("--device cuda: %w", err)
	case err != nil && !errors.Is(err, cuda.ErrAbsent):
		o.notef("the GPU is not used: %v", err)
	}
	return gpu, nil
}

// chooseDevice sets the run's GPU, if it is to train on one.
func (r *run) chooseDevice(s Settings, shape train.Shape) (err error) {
	if r.gpu, err = r.openGPU(r.Device, s.Work(shape)); r.gpu == nil {
		return err
	}
	obstacle, need, free := s.NotOnGPU(), s.GPUBytes(shape), r.gpu.FreeBytes()
	if r.Cluster != nil {
		obstacle = "a run under mpirun"
	}
	shortage := fmt.Sprintf("training needs about %s on the %s, which has %s free", bytesText(need), r.gpu.Name, bytesText(free))
	switch {
	case obstacle != "":
		r.notef("%s is not on the GPU yet, so training runs on the CPU", obstacle)
	case need <= free:
		r.notef("training on the %s", r.gpu.Name)
		r.pool.Accelerator = r.gpu
		return nil
	case r.Device == cudaDevice:
		err = errors.New(shortage + "; lower --dim or --batch, or use --device cpu")
	default:
		r.notef("%s, so it runs on the CPU", shortage)
	}
	r.closeGPU()
	return err
}

func (r *run) closeGPU() {
	if r.gpu != nil {
		r.gpu.Close()
	}
	r.gpu, r.pool.Accelerator = nil, nil
}
