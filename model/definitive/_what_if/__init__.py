"""What-ifs. `fork` makes a change in a copy of as little of a model as will do, and `questions`
puts forks to work. `seeking` asks such questions until a goal is met, where `solving` directs."""
