"""A differentiable all-gather, which collects a tensor's rows from every device."""

from mindspore import Tensor, nn, ops


class AllRanks(nn.Cell):
    """Gathers [B, ...] into [ranks * B, ...], with gradients flowing back to each row's device.

    It is the identity until `join` is called.
    """

    def __init__(self) -> None:
        super().__init__()
        self.rank, self.ranks, self.can_gather = 0, 1, False

    def join(self, rank: int, ranks: int, can_gather: bool) -> None:
        """Set this process's rank and choose the collective operator.

        AllGather has no gradient on a CPU. There, each rank fills its own slot of a buffer, which is summed.
        """
        self.rank, self.ranks, self.can_gather = rank, ranks, can_gather
        if ranks > 1:
            self.collect = ops.AllGather() if can_gather else ops.AllReduce()

    def construct(self, rows: Tensor) -> Tensor:
        if self.ranks == 1:
            return rows
        if self.can_gather:
            return self.collect(rows)
        empty = ops.zeros(rows.shape, rows.dtype)
        return self.collect(ops.concat([rows if rank == self.rank else empty for rank in range(self.ranks)]))
