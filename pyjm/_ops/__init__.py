"""Operations on whole arrays."""
