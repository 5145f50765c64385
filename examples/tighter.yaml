# An H200 fails this: it takes 52.3 us.
format: 1
bounds:
  graph.line100.repeat_launch_device: {max: 50, unit: us}
