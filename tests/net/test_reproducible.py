"""Repairs are collected on two threads, which must share nothing that they write."""

import cdpc
from cdpc.net.repair.options import RepairOptions
from cdpc.net.training import train_net


def test_training_twice_gives_the_same_repairs():
    grammar, options = cdpc.load("core", "rules").grammar, RepairOptions(effort=0.1)
    first, second = (train_net(grammar, repair=options).repairs for _ in range(2))
    assert (first.hidden_weights == second.hidden_weights).all()
    assert (first.repair_weights == second.repair_weights).all()
