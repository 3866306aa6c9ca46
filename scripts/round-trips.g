# The size of the goal's component, worked out by GAP for `check-theorem --gap`. Cells count from 1.

BoardEdges := function(rows, columns, topology)
  local cell, edges, row, column;
  cell := {r, c} -> (r - 1) * columns + c;
  edges := [];
  for row in [1 .. rows] do
    Append(edges, List([2 .. columns], c -> [cell(row, c - 1), cell(row, c)]));
    if topology = "mobius" then
      Add(edges, [cell(row, columns), cell(rows + 1 - row, 1)]);
    elif topology <> "plane" then
      Add(edges, [cell(row, columns), cell(row, 1)]);
    fi;
  od;
  for column in [1 .. columns] do
    Append(edges, List([2 .. rows], r -> [cell(r - 1, column), cell(r, column)]));
    if topology = "torus" then
      Add(edges, [cell(rows, column), cell(1, column)]);
    fi;
  od;
  return Filtered(edges, edge -> edge[1] <> edge[2]);
end;

# way[v] is the product of the swaps that take the blank from cell 1 to cell v along a spanning tree.
ComponentSize := function(edges)
  local way, reached, trips, from, edge, to;
  way := [()];
  reached := [1];
  trips := [()];
  for from in reached do
    for edge in Filtered(edges, e -> from in e) do
      to := Sum(edge) - from;
      if IsBound(way[to]) then
        Add(trips, way[from] * (from, to) / way[to]);
      else
        way[to] := way[from] * (from, to);
        Add(reached, to);
      fi;
    od;
  od;
  return Length(reached) * Size(Group(trips));
end;

checked := 0;

Check := function(edges, claimed)
  if ComponentSize(edges) <> claimed then
    Print("GAP finds ", ComponentSize(edges), " positions, not ", claimed, ", on ", edges, "\n");
    QuitGap(1);
  fi;
  checked := checked + 1;
end;

Finish := function()
  Print(checked, " puzzles: the group method agrees with GAP ", GAPInfo.Version, "\n");
  QuitGap(checked > 0);
end;
