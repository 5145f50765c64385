# An H100 fails this: it takes about 82 us.
format: 1
bounds:
  graph.line100.repeat_launch_device: {max: 50, unit: us}
