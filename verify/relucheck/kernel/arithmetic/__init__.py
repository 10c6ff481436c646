"""What the rules compute with: values, intervals, derivatives, normal forms and polyhedra."""
