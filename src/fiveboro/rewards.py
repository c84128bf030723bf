"""What trainers call: rewards for TRL and verl, and an environment with an agent's tools."""

from fiveboro.harness.training.environment import Environment
from fiveboro.harness.training.reward import Reward
from fiveboro.harness.training.verl import VerlTool, compute_score

__all__ = ["Environment", "Reward", "VerlTool", "compute_score"]
